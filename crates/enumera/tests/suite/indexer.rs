//! What a solver relies on: an indexer names its words, allocates nothing, and is shared by threads.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use enumera::{Indexer, Model, Sampler, Space};

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every call goes on to the system's allocator, unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn allocations(work: impl FnOnce()) -> u64 {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn an_indexer_allocates_nothing() {
    assert_eq!(allocations(|| drop(std::hint::black_box(vec![1]))), 1);
    let model = |name| Model::built_in(name).unwrap();
    let models = [
        model("tinyhouse"),
        model("holdem").up_to("all"),
        model("endgame").require("legal").up_to("all"),
        model("morris").up_to("all"),
    ];
    for model in models {
        let indexer = model.space().unwrap().indexer().unwrap();
        for length in [1, 100] {
            let indices: Vec<_> = (0..length).map(|n| n * (indexer.count() / length)).collect();
            let mut rows = vec![0u8; indices.len() * indexer.width()];
            let mut words = vec![0u64; indices.len() * indexer.words()];
            let mut ranked = [indices.clone(), indices.clone()].map(|own| vec![0; own.len()]);
            let count = allocations(|| {
                indexer.unrank_batch(&indices, &mut rows).unwrap();
                indexer.rank_batch(&rows, &mut ranked[0]).unwrap();
                indexer.unrank_bitboards_batch(&indices, &mut words).unwrap();
                indexer.rank_bitboards_batch(&words, &mut ranked[1]).unwrap();
            });
            assert_eq!((count, &ranked[0], &ranked[1]), (0, &indices, &indices), "{indexer:?}");
        }
    }
}

#[test]
fn words_have_names() {
    let names =
        Model::built_in("tinyhouse").unwrap().space().unwrap().indexer().unwrap().word_names();
    assert_eq!([&names[1], &names[16], &names[24]], ["black.king", "hand:white.wazir", "turn"]);
}

#[test]
fn threads_share_one_space() {
    fn shareable<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let space: Space = shareable(Model::built_in("tinyhouse").unwrap().space().unwrap());
    let work = || -> (Indexer, Sampler) {
        shareable((space.indexer().unwrap(), space.sampler(1).unwrap()))
    };
    let [(indexer, _), (_, sampler)] = std::thread::scope(|scope| {
        [scope.spawn(work), scope.spawn(work)].map(|t| t.join().unwrap())
    });
    let sample = sampler.get(0).unwrap();
    assert_eq!(space.unrank(indexer.rank(sample.row()).unwrap()), Ok(sample));
}
