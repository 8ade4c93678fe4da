//! Any bytes as a deck list. One that is read gives a model that loads, with as many cards as its
//! summary says. Giving that number as the size changes nothing.
#![no_main]

use enumera::{DeckList, ErrorKind};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let list = match DeckList::read(bytes, None) {
        Ok(list) => list,
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::Model | ErrorKind::Limit), "{error}");
            // A mistake in the model that was written is the reader's own.
            assert!(error.diagnosis().is_none(), "{error}");
            _ = DeckList::read(bytes, Some(bytes.len() as u64 % 64));
            return;
        }
    };
    let size: u64 = list.summary.split(' ').next().unwrap().parse().unwrap();
    let amounts = list.model.source().lines().filter(|line| line.ends_with(" }"));
    let amounts = amounts.filter(|line| !line.starts_with('#'));
    let copies = amounts.filter_map(|line| line.split_once(" = { total = [0, ")?.1.split_once(']'));
    assert_eq!(copies.map(|(copies, _)| copies.parse::<u64>().unwrap()).sum::<u64>(), size);
    let sized = DeckList::read(bytes, Some(size)).unwrap();
    assert!(sized.summary.starts_with(&format!("{size} card")), "{}", sized.summary);
});
