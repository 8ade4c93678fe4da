//! The strongly connected components of a graph that is held in memory (Tarjan).

/// Each state's component. Links lead only to components with the same number or a lower one.
pub fn strong_components<I: Iterator<Item = u32>>(
    states: usize,
    successors: impl Fn(u32) -> I,
) -> Vec<u32> {
    const NONE: u32 = u32::MAX;
    // A state's place on the stack serves as its index.
    let (mut places, mut components) = (vec![NONE; states], vec![NONE; states]);
    let (mut stack, mut calls, mut count) = (Vec::new(), Vec::<(u32, u32, I)>::new(), 0);
    for root in 0..states as u32 {
        let mut entered = (places[root as usize] == NONE).then_some(root);
        loop {
            if let Some(state) = entered.take() {
                places[state as usize] = stack.len() as u32;
                calls.push((state, stack.len() as u32, successors(state)));
                stack.push(state);
            }
            let Some((state, lowest, rest)) = calls.last_mut() else { break };
            match rest.next() {
                Some(next) if places[next as usize] == NONE => entered = Some(next),
                Some(next) if components[next as usize] == NONE => {
                    *lowest = (*lowest).min(places[next as usize]);
                }
                Some(_) => {}
                None => {
                    let (place, lowest) = (places[*state as usize], *lowest);
                    calls.pop();
                    if lowest == place {
                        stack
                            .drain(place as usize..)
                            .for_each(|it| components[it as usize] = count);
                        count += 1;
                    } else if let Some(caller) = calls.last_mut() {
                        caller.1 = caller.1.min(lowest);
                    }
                }
            }
        }
    }
    components
}
