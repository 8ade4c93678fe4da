//! Batches of work on all threads, printed in order and in constant memory.
//!
//! The calling thread hands out a few jobs for each worker, then prints the oldest when it is done
//! and hands out the next. It waits for input only when nothing is left to print, so a program that
//! sends one line and waits for the answer gets it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc;

use enumera::{BigUint, Position, Schema};

use crate::failure::Outcome;

/// A job's buffers, which later jobs use again.
#[derive(Default)]
pub struct Scratch {
    pub positions: Vec<Position>,
    pub indices: Vec<BigUint>,
    /// What to print. It starts empty, and is printed even if the job then fails.
    pub out: String,
}

pub trait Jobs {
    type Job: Send;

    /// With `wait`, `None` is the end. Without, it may only mean that no job is there yet.
    fn next_job(&mut self, wait: bool) -> Option<Self::Job>;
}

impl<I: Iterator<Item: Send>> Jobs for I {
    type Job = I::Item;

    fn next_job(&mut self, _wait: bool) -> Option<I::Item> {
        self.next()
    }
}

/// How many positions make a job: enough to hide its overhead, few enough to stay in the cache.
pub fn batch_size(schema: &Schema) -> usize {
    ((1 << 16) / schema.width().max(1)).clamp(8, 4096)
}

/// `0..end` in pieces of `size`.
pub fn ranges(end: u64, size: usize) -> impl Iterator<Item = Range<u64>> {
    (0..end).step_by(size).map(move |start| start..end.min(start.saturating_add(size as u64)))
}

/// `range` in pieces of `size`.
pub fn big_ranges(mut range: Range<BigUint>, size: usize) -> impl Iterator<Item = Range<BigUint>> {
    std::iter::from_fn(move || {
        let end = (&range.start + size).min(range.end.clone());
        (range.start < end).then(|| std::mem::replace(&mut range.start, end.clone())..end)
    })
}

/// Does the jobs and gives their text to `print` in order, up to the first failure.
pub fn run<J: Jobs>(
    mut jobs: J,
    work: impl Fn(J::Job, &mut Scratch) -> Outcome + Sync,
    mut print: impl FnMut(&str) -> Outcome,
) -> Outcome {
    run_jobs(&mut jobs, &work, &mut print)
}

/// It is compiled once for each type of job, and not for each command.
fn run_jobs<Job: Send>(
    jobs: &mut dyn Jobs<Job = Job>,
    work: &(dyn Fn(Job, &mut Scratch) -> Outcome + Sync),
    print: &mut dyn FnMut(&str) -> Outcome,
) -> Outcome {
    let work = &|job, mut scratch: Scratch| {
        scratch.out.clear();
        (work(job, &mut scratch), scratch)
    };
    let mut finish =
        |(outcome, scratch): (Outcome, Scratch)| print(&scratch.out).and(outcome).map(|()| scratch);
    let threads = rayon::current_num_threads();
    if threads == 1 {
        let mut scratch = Scratch::default();
        while let Some(job) = jobs.next_job(true) {
            scratch = finish(work(job, scratch))?;
        }
        return Ok(());
    }
    rayon::in_place_scope_fifo(|scope| {
        let mut running = VecDeque::new();
        let mut spare = Vec::new();
        loop {
            while running.len() < 3 * threads
                && let Some(job) = jobs.next_job(running.is_empty())
            {
                let (sender, receiver) = mpsc::sync_channel(1);
                let scratch = spare.pop().unwrap_or_default();
                // After an earlier job's failure nobody listens.
                scope.spawn_fifo(move |_| drop(sender.send(work(job, scratch))));
                running.push_back(receiver);
            }
            // A worker's panic ends the loop too, and the scope passes it on.
            let Some(Ok(done)) = running.pop_front().map(|oldest| oldest.recv()) else {
                return Ok(());
            };
            spare.push(finish(done)?);
        }
    })
}
