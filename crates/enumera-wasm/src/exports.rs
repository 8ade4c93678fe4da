//! The two functions that the host calls: one makes room for a request, and the other answers it.

use std::cell::RefCell;

use enumera::MeteredAllocator;
use serde_json::json;

use crate::host;
use crate::protocol::{Failure, Request};
use crate::session::{Session, take_warnings};

#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;

thread_local! {
    static INBOX: RefCell<Vec<u8>> = RefCell::default();
    static SESSION: RefCell<Session> = RefCell::new(start());
}

fn start() -> Session {
    #[cfg(target_family = "wasm")]
    enumera::front_end::lend_clock(host::clock);
    // A trap follows, which tells the host nothing.
    std::panic::set_hook(Box::new(|panic| host::send(&json!({"panic": panic.to_string()}))));
    Session::default()
}

/// Where the host is to write a request of this many bytes.
#[unsafe(no_mangle)]
extern "C" fn inbox(length: usize) -> *mut u8 {
    INBOX.with_borrow_mut(|inbox| {
        inbox.resize(length, 0);
        inbox.as_mut_ptr()
    })
}

/// Sends any progress, and then an answer or a failure.
#[unsafe(no_mangle)]
extern "C" fn answer() {
    // A request that failed may have left some.
    take_warnings();
    let request = serde_json::from_slice::<Request>(&INBOX.take()).map_err(Failure::mistake);
    host::send(&match SESSION.with_borrow_mut(|session| request?.answer(session)) {
        Ok(answer) => json!({"answer": answer}),
        Err(failure) => json!({"failure": failure}),
    });
}
