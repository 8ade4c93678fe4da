//! The user's own program as the judge of an estimate.
//!
//! One thread feeds it positions and another reads its answers, so it may buffer either as it
//! likes. The caller only watches, and so can always stop. A result needs one answer for each
//! position, all positions read, and no failure of the program.

use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::ops::Range;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use enumera::{Classmates, Notation, Sampler};

use crate::failure::{self, Failure, Outcome};
use crate::output;
use crate::pipeline::{self, Scratch};

const POLL: Duration = Duration::from_millis(5);
/// How long a program that should be ending may stay silent before it is taken as ended.
const GRACE: Duration = Duration::from_secs(3);
/// After this long without an answer, the user hears what is awaited.
const LONG_SILENCE: Duration = Duration::from_secs(15);
/// A line is nonsense long before this many bytes.
const LONGEST_ANSWER: u64 = 256;

/// What the program is asked: each sample and then, under a symmetry, some others of its class.
#[derive(Clone)]
pub struct Questions {
    pub sampler: Sampler,
    pub classmates: Classmates,
    pub notation: Notation,
}

/// How the first `samples` of the stream fared.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub accepted: u64,
    pub samples: u64,
}

/// What the two threads have seen.
#[derive(Clone, Default)]
struct State {
    /// Counted before they are written, so that no honest answer is ahead of it.
    sent: u64,
    answers: Tally,
    output_ended: bool,
    failure: Option<Failure>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<State>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&self, outcome: Outcome) {
        if let Err(failure) = outcome {
            self.lock().failure.get_or_insert(failure);
        }
    }
}

/// Has `command` judge the first `samples` samples. `go_on` hears of the progress, and may end the
/// run early with the answers so far.
pub fn judge(
    command: &str,
    questions: Questions,
    samples: u64,
    batch_size: usize,
    mut go_on: impl FnMut(Tally) -> Outcome<bool>,
) -> Outcome<Tally> {
    let (mut program, input, unread, output) = Program::start(command)
        .map_err(|error| Failure::wrong_call(format!("cannot start the test command: {error}")))?;
    let shared = Shared::default();
    let (feeder, listener) = (shared.clone(), shared.clone());
    let asked = questions.clone();
    // The input stays open until a failure is on record, or the program's early end would be blamed.
    thread::spawn(move || {
        feeder.record(feed(&input, &asked, samples, batch_size, &feeder));
    });
    thread::spawn(move || listener.record(read_answers(output, &questions, &listener)));

    let (mut heard, mut last_heard, mut warned) = ((0, false), Instant::now(), false);
    let (state, status) = loop {
        thread::sleep(POLL);
        let status = program.0.try_wait().ok().flatten();
        let state = shared.lock().clone();
        if let Some(failure) = state.failure {
            return Err(failure);
        }
        if !go_on(state.answers)? {
            return Ok(state.answers);
        }
        let winding_up = state.output_ended || status.is_some() || state.answers.samples == samples;
        if heard != (state.answers.samples, winding_up) {
            (heard, last_heard) = ((state.answers.samples, winding_up), Instant::now());
        } else if state.output_ended && status.is_some()
            || winding_up && last_heard.elapsed() > GRACE
        {
            break (state, status);
        } else if !warned && last_heard.elapsed() > LONG_SILENCE {
            warned = true;
            failure::note("note: waiting for the test command, which should read every line");
        }
    };
    drop(program);
    conclude(state.answers, samples, status)?;
    if has_unread_input(unread) {
        return Err(Failure::wrong_call(
            "the test command answered without reading every position",
        ));
    }
    Ok(state.answers)
}

fn feed(
    mut input: &PipeWriter,
    Questions { sampler, classmates, notation }: &Questions,
    samples: u64,
    batch_size: usize,
    shared: &Shared,
) -> Outcome {
    let work = |numbers: Range<u64>, Scratch { positions, out, .. }: &mut Scratch| {
        sampler.fill(numbers.clone(), positions)?;
        for (number, sample) in numbers.zip(&*positions) {
            output::push_position(notation, sample, out)?;
            for classmate in classmates.of(number, sample) {
                output::push_position(notation, &classmate?, out)?;
            }
        }
        Ok(())
    };
    pipeline::run(pipeline::ranges(samples, batch_size), work, |text| {
        shared.lock().sent += text.lines().count() as u64;
        input.write_all(text.as_bytes()).map_err(Failure::writing)
    })
}

fn read_answers(output: ChildStdout, questions: &Questions, shared: &Shared) -> Outcome {
    let mut output = BufReader::new(output);
    let (mut line, mut number) = (Vec::new(), 0);
    // The answers so far for the sample at hand and its classmates.
    let mut verdicts = Vec::new();
    loop {
        line.clear();
        let length =
            (&mut output).take(LONGEST_ANSWER).read_until(b'\n', &mut line).map_err(|error| {
                Failure::wrong_call(format!("cannot read from the test command: {error}"))
            })?;
        let mut state = shared.lock();
        number += 1;
        let accepted = match line.trim_ascii() {
            _ if length == 0 => {
                state.output_ended = true;
                return Ok(());
            }
            b"0" if (length as u64) < LONGEST_ANSWER => 0,
            b"1" if (length as u64) < LONGEST_ANSWER => 1,
            other => {
                let shown: String = String::from_utf8_lossy(other).chars().take(60).collect();
                return Err(Failure::wrong_call(format!(
                    "line {number} of the test command's output is {shown:?}, but an answer is 0 or 1"
                )));
            }
        };
        if number > state.sent {
            return Err(Failure::wrong_call(
                "the test command gave more answers than it was given positions",
            ));
        }
        verdicts.push(accepted);
        let Tally { accepted: so_far, samples } = state.answers;
        if accepted != verdicts[0] {
            let sample = questions.sampler.get(samples)?;
            let classmate = questions.classmates.of(samples, &sample).nth(verdicts.len() - 2);
            let classmate = classmate.expect("a classmate was answered")?;
            return Err(Classmates::disagreement(
                "the test command",
                accepted == 0,
                &sample,
                &classmate,
            )
            .into());
        }
        if verdicts.len() > questions.classmates.count(samples) {
            state.answers = Tally { accepted: so_far + accepted, samples: samples + 1 };
            verdicts.clear();
        }
    }
}

fn conclude(answers: Tally, samples: u64, status: Option<ExitStatus>) -> Outcome {
    let progress = format!("after answering {} of {samples} positions", answers.samples);
    match status {
        Some(status) if !status.success() => {
            Err(Failure::wrong_call(format!("the test command failed ({status}) {progress}")))
        }
        _ if answers.samples < samples => {
            Err(Failure::wrong_call(format!("the test command stopped {progress}")))
        }
        _ => Ok(()),
    }
}

/// The read cannot block for long: the feeder either has more to write, or closes its end.
fn has_unread_input(unread: PipeReader) -> bool {
    // A program may stop at the last line's end without taking the line break.
    unread.take(2).read_to_end(&mut Vec::new()).is_ok_and(|length| length > 1)
}

/// The running shell. Dropping it stops the shell and what that started.
struct Program(Child);

impl Program {
    /// Also gives the two ends of its input, and its output.
    fn start(command: &str) -> io::Result<(Self, PipeWriter, PipeReader, ChildStdout)> {
        let (reader, writer) = io::pipe()?;
        let mut child = shell(command).stdin(reader.try_clone()?).stdout(Stdio::piped()).spawn()?;
        crate::signals::adopt_children(child.id());
        let output = child.stdout.take().expect("the output is piped");
        Ok((Self(child), writer, reader, output))
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        crate::signals::kill_children();
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// In a process group of its own, so that Ctrl-C reaches only us and a whole pipeline can be ended.
#[cfg(unix)]
fn shell(command: &str) -> Command {
    use std::os::unix::process::CommandExt;
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).process_group(0);
    shell
}

#[cfg(windows)]
fn shell(command: &str) -> Command {
    use std::os::windows::process::CommandExt;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    let mut shell = Command::new("cmd");
    shell.arg("/C").raw_arg(command).creation_flags(CREATE_NEW_PROCESS_GROUP);
    shell
}
