//! Standard input and output: pipes that close, lines that trickle in, files as people save them.

use std::io::{BufRead, BufReader, Write};

use crate::harness::{Folder, finish, sh};

#[test]
fn a_closed_pipe_ends_an_endless_command_quietly() {
    let commands = [
        "enumera list tinyhouse",
        "enumera list tinyhouse --threads 1",
        "enumera sample tinyhouse --seed 1 -n 18446744073709551615",
        "yes 440 2>/dev/null | enumera unrank chess960 -",
        "enumera startpos chess960 --double --all",
    ];
    for command in commands {
        let folder = Folder::new();
        let script = format!("{{ {command}; echo $? > code; }} | head -n 2");
        assert_eq!(folder.sh(&script).lines().len(), 2);
        assert_eq!(folder.read("code").unwrap(), "0\n", "{command}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    for command in ["count chess960", "list tinyhouse", "completions bash"] {
        sh(&format!("enumera {command} > /dev/full")).refused(2, &["cannot write"]);
    }
}

#[test]
fn each_line_is_answered_while_the_input_stays_open() {
    for threads in [1, 3] {
        let script = format!("exec enumera rank chess960 - --threads {threads}");
        let folder = Folder::new();
        let mut child = folder.start(&script);
        let mut input = child.stdin.take().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let conversation = std::thread::spawn(move || {
            let mut answers = output.lines();
            for question in ["RNBQKBNR\n", "RNBQKBNR\n\n# and half of the next\nRNBQ", "KBNR\n"] {
                input.write_all(question.as_bytes()).unwrap();
                assert_eq!(answers.next().unwrap().unwrap(), "440");
            }
            input.write_all(b"KRRBBNNQ\n").unwrap();
            assert!(answers.next().is_none());
        });
        finish(child, &script).fails(1, &["line 6", "king_between_rooks"]);
        conversation.join().unwrap();
    }
}

#[test]
fn results_stop_exactly_at_a_bad_line_deep_in_the_input() {
    let good = "RNBQKBNR\n".repeat(30_000);
    for (bad, cause) in [("KRRBBNNQ", "king_between_rooks"), ("RNBQKBN?", "?")] {
        let folder = Folder::new();
        folder.write("list", format!("{good}{bad}\nnonsense\n{good}"));
        for threads in [1, 4] {
            let run = folder.sh(&format!("enumera rank chess960 - --threads {threads} < list"));
            assert!(run.fails(1, &["line 30001:", cause]) == "440\n".repeat(30_000));
        }
    }
}

#[test]
fn untidy_lists_read_like_clean_ones() {
    let untidy = "\u{feff}# ranks\r\n\r\nRNBQKBNR  \r\n\tRNBQKBNR";
    let utf16: Vec<u8> = untidy.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [untidy.as_bytes(), &utf16] {
        let run = Folder::new().write("list", bytes).sh("enumera rank chess960 - < list");
        assert_eq!(run.ok(), "440\n440\n");
    }
    assert_eq!(sh("printf '# none\\n\\n' | enumera unrank chess960 -").ok(), "");
}

#[test]
fn json_arrays_and_foreign_comments_are_named() {
    for (line, cause) in [("[", "JSON array"), ("[{}]", "var turn"), ("// ranks", "`#`")] {
        sh(&format!("echo '{line}' | enumera rank tinyhouse -")).refused(1, &["line 1", cause]);
    }
}

#[test]
fn lines_that_are_no_text_or_never_end_are_refused() {
    let run = sh("printf 'RNBQKBNR\\n\\377\\n' | enumera rank chess960 -");
    assert_eq!(run.fails(1, &["line 2", "UTF-8"]), "440\n");
    sh("{ yes | tr -d '\\n'; } 2>/dev/null | enumera rank chess960 -")
        .refused(3, &["line 1", "MiB"]);
}
