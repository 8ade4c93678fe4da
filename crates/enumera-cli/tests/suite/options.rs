//! The options that choose a space, the limits, and the help.

use crate::harness::{Folder, number, sh};

#[test]
fn options_choose_the_space() {
    let cases = [
        ("queens --set n=5 --set n=6", "4"),
        ("chess960 --without king_between_rooks --without opposite_bishops", "5040"),
        ("chess960 --where 'has(king, e1)' --where '-count(rook, a1 | h1) == -2'", "18"),
        ("necklace --set n=6 --up-to rotate,mirror", "13"),
        ("necklace --set n=6 --up-to mirror --up-to rotate", "13"),
        ("tic-tac-toe --up-to all --threads 1000000 --max-memory 1G --timeout 1e300", "765"),
    ];
    for (options, count) in cases {
        assert_eq!(sh(&format!("enumera count {options}")).lines(), [count]);
    }
}

#[test]
fn a_wrong_call_is_exit_2_and_names_the_cause() {
    let cases = [
        ("cuont chess960", "count"),
        ("count", "MODEL"),
        ("count chess690", "chess960"),
        ("count queens --set n", "NAME=N"),
        ("count queens --set n=99999999999999999999", "64 bits"),
        ("count queens --set size=4", "size"),
        ("count chess960 --without king_between_rook", "king_between_rooks"),
        ("count chess960 --where 'has(kign)'", "king"),
        ("count chess960 --up-to miror", "mirror"),
        ("count chess960 --up-to all --where 'has(king, b1)'", "preserved"),
        ("count chess960 --threads 0", "--threads"),
        ("count chess960 --max-memory 99999999999G", "64 bits"),
        ("count chess960 --timeout nan", "seconds"),
        ("sample chess960 -n 18446744073709551616", "18446744073709551615"),
        ("list chess960 --format pgn", "pbn"),
    ];
    for (call, cause) in cases {
        sh(&format!("enumera {call}")).refused(2, &[cause]);
    }
}

#[test]
fn a_wrong_model_is_pointed_at() {
    let run = Folder::new().write("m.toml", "[board]\nfils = 3\n").sh("enumera count m.toml");
    run.refused(2, &["m.toml:2:1", "files"]);
}

#[test]
fn the_fingerprint_guards_the_index() {
    let fingerprint = sh("enumera info chess960 --json").json()["fingerprint"].clone();
    let unrank = format!("enumera unrank chess960 440 --expect {fingerprint}");
    assert_eq!(sh(&unrank).ok(), "RNBQKBNR\n");
    sh(&format!("{unrank} --without opposite_bishops")).refused(2, &["fingerprint"]);
}

/// The `estimate` command that a run offers on reaching its memory limit.
#[track_caller]
fn offer(folder: &Folder, call: &str, rule: &str) -> String {
    let run = folder.sh(&format!("enumera {call} --max-memory 20M"));
    let offer = run.err.lines().last().unwrap_or_default().trim().to_owned();
    run.refused(3, &[rule, "memory"]);
    assert!(offer.starts_with("enumera estimate "), "{offer}");
    offer
}

#[test]
fn a_limit_offers_an_estimate_that_runs_as_printed() {
    const HARD: &str = "sum(has(stone, c) and has(stone, shift(c, 3, 5)) for c in board) \
        < sum(has(stone, c) and has(stone, beside(c)) for c in board) - 30";
    let model = "[params]\nn = 4\n[board]\nfiles = 'n'\nranks = 'n'\n[pieces]\nstone = {}\n";
    let folder = Folder::new();
    folder
        .write("it's.toml", model)
        .write("ruled.toml", format!("{model}[rules]\nhard = '{HARD}'"));

    let space = format!("\"it's.toml\" --set n=12 --where 'has(stone, a1)' --where '{HARD}'");
    let added = offer(&folder, &format!("count {space}"), "shift(c, 3, 5)");
    let estimate = folder.sh(&format!("{added} -n 200 --seed 1 --json")).json();
    assert_eq!(number(&estimate["count"]), enumera::BigUint::from(2u32).pow(143));

    let declared = offer(&folder, "count ruled.toml --set n=12", "hard");
    assert!(declared.ends_with("--without hard --test hard"), "{declared}");
    let both =
        offer(&folder, "estimate ruled.toml --set n=12 --seed 1 --test 'has(stone)'", "hard");
    assert!(both.ends_with("--without hard --test '(hard) and (has(stone))'"), "{both}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_cap_on_the_address_space_gives_a_refusal_and_no_abort() {
    let folder = Folder::new();
    folder.write(
        "shuffled.toml",
        "board.files = 1024\npieces.stone.total = 1\n\
         symmetry = { turn.board = 'shift_files', swap.cycles = [['a1', 'b1']] }\n",
    );
    let capped = |call: &str| folder.sh(&format!("ulimit -v 409600; enumera {call}"));
    capped("count shuffled.toml --up-to all").refused(3, &["200 MiB"]);
    assert_eq!(capped("count chess960 --threads 100000").ok().trim(), "960");
}

#[test]
fn the_timeout_ends_a_compile() {
    sh("enumera count queens --set n=30 --timeout 0.2").refused(3, &["--timeout"]);
}

#[test]
fn every_commands_help_has_examples_that_run() {
    let help = sh("enumera --help").ok();
    let listed = help.lines().skip_while(|&line| line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter_map(|line| {
        line.strip_prefix("  ")?.split(' ').next().filter(|name| !["", "help"].contains(name))
    });
    let names: Vec<&str> = names.chain([""]).collect();
    assert!(["count", "complete", "puzzle", "completions"].iter().all(|name| names.contains(name)));
    for name in names {
        let help = sh(&format!("enumera {name} --help")).ok();
        let examples: Vec<_> = help.lines().filter(|line| line.starts_with("  enumera ")).collect();
        assert!(examples.iter().any(|line| line.contains(&format!("enumera {name}"))), "{name}");
        let folder = Folder::new();
        folder.write("list.txt", "4 Lightning Bolt\n56 Mountain\n");
        for example in examples {
            let run = folder.sh(example);
            // `explain` and `audit` show findings, which are exit 1 with no error.
            assert!(matches!(run.code, Some(0 | 1)) && !run.err.contains("error"), "{run:?}");
        }
    }
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(sh(&format!("enumera completions {shell}")).ok().contains("max-memory"), "{shell}");
    }
}
