//! What `--out` and `--svg` replace, and where else they can write.

use crate::harness::Folder;

const SOLVE: &str = "enumera solve tic-tac-toe --up-to all";

#[test]
fn only_an_empty_file_or_one_of_the_same_kind_is_replaced() {
    let writers = [
        &format!("{SOLVE} --out f"),
        "enumera compile chess960 --out f",
        "enumera show chess960 RNBQKBNR --svg f",
        "enumera sample chess960 -n 2 --seed 1 --svg f",
        "enumera heatmap chess960 king --svg f",
    ];
    let folder = Folder::new();
    for (place, write) in writers.iter().enumerate() {
        folder.write("f", "<html>my notes on <svg>");
        folder.sh(write).refused(2, &["cannot write f", "--force"]);
        assert_eq!(folder.sh("ls -A; cat f").ok(), "f\n<html>my notes on <svg>");
        folder.sh(&format!("{write} --force && {write} && : > f && {write} && test -s f")).ok();
        folder.sh(writers[usize::from(place == 0)]).refused(2, &["another kind"]);
    }
}

#[test]
fn a_solution_is_replaced_only_by_that_of_the_same_task() {
    let folder = Folder::new();
    let solve = |options: &str| folder.sh(&format!("enumera solve connect-four --out f {options}"));
    solve("--set width=2 --set height=3").ok();
    folder.sh("cp f before").ok();
    for other in ["--set width=3", "--set width=2 --all", "--set width=2 --up-to all"] {
        solve(&format!("--set height=3 {other}")).refused(2, &["another model or other options"]);
    }
    folder.sh("cmp f before").ok();
    solve("--set height=3 --set width=5 --set width=2").ok();
    solve("--set height=2 --set width=2 --force").ok();
}

#[test]
fn standard_output_and_pipes_take_a_whole_file() {
    let folder = Folder::new();
    let totals = folder.sh(&format!("{SOLVE} --out file")).ok();
    for script in ["--out - > copy", "--out /dev/stdout | cat > copy"] {
        let run = folder.sh(&format!("{SOLVE} {script} && cmp file copy"));
        assert_eq!((run.code, &run.err), (Some(0), &totals));
    }
    let through_pipe = format!("mkfifo pipe; cat pipe > copy & {SOLVE} --out pipe; wait");
    assert_eq!(folder.sh(&format!("{through_pipe}; cmp file copy")).ok(), totals);
    let index = "enumera compile chess960 --out - > copy && enumera unrank copy 440";
    assert_eq!(folder.sh(index).ok(), "RNBQKBNR\n");
    assert_eq!(folder.sh("ls -A").ok(), "copy\nfile\npipe\n");
}

#[test]
fn a_small_index_may_be_copied_over_while_it_is_in_use() {
    let folder = Folder::new();
    let script = "enumera compile chess960 --out i; mkfifo in out
        enumera unrank i - < in > out & exec 3> in 4< out
        echo 440 >&3; head -n 1 <&4; echo other > i; echo 428 >&3; exec 3>&-; cat <&4; wait $!";
    assert_eq!(folder.sh(script).ok(), "RNBQKBNR\nRNBKQBNR\n");
}

#[test]
fn a_change_to_a_mapped_index_ends_the_command_with_a_message() {
    // A reader skips a section whose tag is in lower case, so one can make an index large.
    const PADDING: usize = 17 << 20;
    let folder = Folder::new();
    folder.sh("enumera compile chess960 --out small; mkfifo in out").ok();
    let small = folder.bytes("small");
    let (entries, zeros) = (usize::from(small[20]), vec![0; PADDING]);
    let mut large = small[..24 + 16 * entries].to_vec();
    large[20] += 1;
    large.extend(b"padd".iter().chain(&crc32fast::hash(&zeros).to_le_bytes()));
    large.extend((PADDING as u64).to_le_bytes());
    large.extend(u64::from(crc32fast::hash(&large)).to_le_bytes());
    let large = [&large, &small[32 + 16 * entries..], &zeros].concat();
    for change in [": > i", "yes | head -c 100000 1<> i"] {
        let script = format!(
            "enumera unrank i - < in > out & exec 3> in 4< out; trap '' PIPE
            echo 440 >&3; head -n 1 <&4; {change}; echo 428 >&3; exec 3>&-; cat <&4; wait $!"
        );
        let printed = folder.write("i", &large).sh(&script).fails(2, &["was changed"]);
        assert_eq!(printed, "RNBQKBNR\n");
    }
}
