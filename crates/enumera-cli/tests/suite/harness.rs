//! Runs shell commands in a scratch folder, with the built program on the path.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Once, mpsc};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;
use tempfile::TempDir;

/// Only a hang takes this long, even on a busy machine.
const HANG: Duration = Duration::from_secs(600);

pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        std::fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> Option<String> {
        std::fs::read_to_string(self.0.path().join(name)).ok()
    }

    /// A scratch copy of a folder of `tests/data`.
    pub fn copy_of(name: &str) -> Self {
        let (folder, data) =
            (Self::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data"));
        folder
            .sh(&format!(
                "cp -R {}/. .",
                shlex::try_quote(data.join(name).to_str().unwrap()).unwrap()
            ))
            .ok();
        folder
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    /// All three streams are pipes.
    pub fn start(&self, script: &str) -> Child {
        use std::os::unix::process::CommandExt;
        heed_signals();
        let programs = Path::new(env!("CARGO_BIN_EXE_enumera")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.args(["-c", script]).current_dir(self.0.path()).process_group(0);
        shell.env("PATH", path).env_remove("COLUMNS").env_remove("CLICOLOR_FORCE");
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub fn sh(&self, script: &str) -> Run {
        finish(self.start(script), script)
    }
}

/// Under `nohup` or in the background the tests ignore signals, and their children would too. A
/// signal that has a handler, on the other hand, has its usual meaning in a child.
fn heed_signals() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
            signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
        }
    });
}

pub fn sh(script: &str) -> Run {
    Folder::new().sh(script)
}

/// Closes the child's input, unless that was taken, and waits for it and for its output to end.
pub fn finish(child: Child, script: &str) -> Run {
    let group = Pid::from_child(&child);
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
    let Ok(output) = receiver.recv_timeout(HANG) else {
        let _ = kill_process_group(group, Signal::KILL);
        panic!("`{script}` hangs");
    };
    Run {
        script: script.to_owned(),
        code: output.status.code(),
        out: String::from_utf8_lossy(&output.stdout).into_owned(),
        err: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

#[derive(Debug)]
pub struct Run {
    pub script: String,
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    /// The output of a run that ended with `code` and said nothing on standard error.
    #[track_caller]
    pub fn ends(self, code: i32) -> String {
        assert_eq!((self.code, self.err.as_str()), (Some(code), ""), "{}", self.script);
        self.out
    }

    #[track_caller]
    pub fn ok(self) -> String {
        self.ends(0)
    }

    #[track_caller]
    pub fn lines(self) -> Vec<String> {
        self.ok().lines().map(str::to_owned).collect()
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// The output of a run that failed with `code` and a message that has all of `words`.
    #[track_caller]
    pub fn fails(self, code: i32, words: &[&str]) -> String {
        assert_eq!(self.code, Some(code), "{self:?}");
        assert!(self.err.contains("error: "), "{self:?}");
        for word in words {
            assert!(self.err.contains(word), "no {word:?} in {self:?}");
        }
        self.out
    }

    /// The same, for a run that must print no result.
    #[track_caller]
    pub fn refused(self, code: i32, words: &[&str]) {
        assert_eq!(self.fails(code, words), "");
    }
}

/// A count in JSON, which must be a decimal string.
#[track_caller]
pub fn number(value: &Value) -> enumera::BigUint {
    value.as_str().unwrap().parse().unwrap()
}
