//! Past a limit comes a refusal, and below it things work. Test threads have small stacks.

use super::{try_read, values};
use crate::ErrorKind;

const GAME: &str =
    "board = { files = 8, ranks = 8 }\npieces.stone = {}\nvars.v = { min = 0, max = 99999 }\n";

fn value(lets: &str, expression: &str) -> i64 {
    values(&format!("{GAME}[let]\n{lets}"), "a1=stone b1=stone v=777", &[expression])[0].unwrap()
}

#[track_caller]
fn refused(model: &str, queries: &[&str], says: &str) {
    let error = try_read(model, queries).map(|_| ()).unwrap_err();
    let message = error.to_string();
    assert!(error.kind() == ErrorKind::Limit && message.contains(says), "{message}");
    assert!(message.len() < 2000, "{message}");
}

fn chain(link: &str, between: &str, len: usize) -> String {
    (0..len).map(|n| link.replace('#', &n.to_string())).collect::<Vec<_>>().join(between)
}

/// Lets `n0` to `n{len}`, the last first. In `step`, `@` is the one before.
fn lets(first: &str, step: &str, len: usize) -> String {
    let line = |n: usize| format!("n{} = '{}'\n", n + 1, step.replace('@', &format!("n{n}")));
    (0..len).rev().map(line).collect::<String>() + &format!("n0 = '{first}'\n")
}

fn names(stem: &str, len: usize) -> String {
    chain(&format!("'{stem}#'"), ",", len)
}

#[test]
fn a_chain_of_any_length_is_one_level() {
    assert_eq!(value("", &chain("count(stone)", " + ", 20_000)), 40_000);
    assert_eq!(value("", &chain("(v > #)", " + ", 20_000)), 777);
    assert_eq!(value("", &chain("v != #", " and ", 20_000)), 0);
    assert_eq!(value("", &chain("v == #", " or ", 20_000)), 1);
    assert_eq!(value("", &chain("v", " <= ", 20_000)), 1);
    assert_eq!(value("", &chain("(v != -#)", " * ", 5_000)), 1);
    assert_eq!(value("", &format!("{} -1", chain("2 * # if v == # else", " ", 5_000))), 1554);
    assert_eq!(value("", &format!("{} False", chain("v > # if v <= # + 1 else", " ", 5_000))), 1);
    assert_eq!(value("", &format!("v{}", " % 100".repeat(5_000))), 77);
    assert_eq!(value("", &format!("v{}", " // 2".repeat(5_000))), 0);
    assert_eq!(value("", &format!("2{}", " ** 1".repeat(20_000))), 2);
    assert_eq!(value("", &format!("{}v", "-".repeat(20_001))), -777);
    assert_eq!(value("", &format!("{}True", "not ".repeat(20_001))), 0);
    assert_eq!(value("", &format!("count(stone{})", ".stone".repeat(20_000))), 2);
    assert_eq!(value("", &format!("len({})", chain("[#]", " + ", 20_000))), 20_000);
}

#[test]
fn lets_may_form_long_chains_and_share_their_parts() {
    assert_eq!(value(&lets("v", "@ + 1", 20_000), "n20000"), 20_777);
    assert_eq!(value(&lets("v", "max(@, 800)", 2_000), "n2000"), 800);
    assert_eq!(value(&lets("lambda a: a", "lambda a: @(a) + 1", 500), "n500(v)"), 1277);
    // As a tree this would have 2^50 leaves.
    assert_eq!(value(&lets("v", "(@ % 1000 + @ % 2000) // 2", 50), "n50"), 777);
}

#[test]
fn nesting_stops_at_128() {
    let nests = [
        ("(", ")"),
        ("[", "][0]"),
        ("abs(", ")"),
        ("sum([", "for i in [1]])"),
        ("1 * -(0 + -", ")"),
    ];
    for (open, close) in nests {
        let most = 128 / open.matches(['(', '[']).count() - usize::from(close.contains("[1]"));
        let nested = |depth| format!("{} v {}", open.repeat(depth), close.repeat(depth));
        assert_eq!(value("", &nested(most)), 777, "{open}");
        refused(GAME, &[&nested(129)], "limit of 128");
    }
    for opening in ["(", "[", "f(", "a[", "lambda: ", "2 ** -"] {
        refused(GAME, &[&opening.repeat(100_000)], "limit of 128");
    }
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for model in [format!("name = {deep}"), format!("{} = 1", chain("a", ".", 100_000))] {
        assert_eq!(try_read(&model, &[]).unwrap_err().kind(), ErrorKind::Model);
    }
}

#[test]
fn endless_or_explosive_expansion_is_refused() {
    let with = |lets: String| format!("{GAME}[let]\n{lets}");
    refused(GAME, &["sum(range(100000000000))"], "10 million terms");
    refused(GAME, &["sum(1 for i in range(10**7) for j in range(10**7))"], "10 million terms");
    refused(GAME, &["(lambda f: f(f))(lambda f: f(f))"], "applied to itself");
    refused(&with(lets("lambda: 1", "lambda: [@(), @()][0]", 60)), &["n60()"], "10 million terms");
    refused(&with(lets("[1]", "@ + @", 60)), &["len(n60)"], "10 million terms");
    refused(&with(lets("1", "[@]", 5_000)), &["len(n5000)"], "nested deeper");
    refused(
        &with(lets("abs", "(lambda f: lambda a: f(a))(@)", 5_000)),
        &["n5000(1)"],
        "nested deeper",
    );
    refused(&with(lets("lambda: 1", "lambda: @()", 20_000)), &["n20000()"], "nested deeper");
    refused(&with(lets("v", "abs(@ - 1)", 5_000)), &["n5000"], "limit of 300");
}

#[test]
fn a_limit_blames_the_rule_and_spares_an_unused_let() {
    let error = try_read(&format!("{GAME}rules.big = 'len(range(10**11)) > 0'"), &[]).unwrap_err();
    assert_eq!((error.kind(), error.rule()), (ErrorKind::Limit, Some("big")));
    assert_eq!(value("big = 'range(10**11)'", "v"), 777);
}

#[test]
fn no_number_leaves_64_bits() {
    for expression in [
        "9223372036854775808",
        "10 ** 10 ** 10",
        "2 ** 63",
        "2 ** 62 + 2 ** 62",
        "2 ** 62 * 2",
        "(-2) ** 63 // -1",
        "-(-2) ** 63",
        "abs((-2) ** 63)",
        "v * v * v * v",
        "2 ** 62 * count(stone)",
        "2 ** 62 * has(stone, a1) + 2 ** 62 * has(stone, b1) - 2 ** 62",
    ] {
        refused(GAME, &[expression], "64-bit");
    }
    assert_eq!(value("", "2 ** 62 - 1 + 2 ** 62 * has(stone)"), i64::MAX);
    assert_eq!(value("", "(-2) ** 63 % -1 + len(range((-2) ** 63, 2 ** 62, 2 ** 62))"), 3);
    refused("board.files = 9223372036854775808", &[], "64-bit");
    refused("vars.v = { min = '-2 ** 62', max = '2 ** 62' }", &[], "64-bit");
    refused("piles.p.number = 3\npieces.a.total = '2 ** 62'", &[], "64-bit");
}

#[test]
fn the_parts_of_a_model_have_limits() {
    let fits = |model: &str| try_read(model, &[]).unwrap_or_else(|error| panic!("{error}")).schema;
    assert_eq!(fits("board = { files = 32, ranks = 32 }").cells[1023], "af32");
    assert_eq!(fits("board = { files = 40, ranks = 40, keep = 'dark' }").cells.len(), 800);
    refused("board.files = 1025", &[], "limit of 1,024");
    refused("board = { files = 100000, keep = 'a1' }", &[], "limit of 1,024");
    refused("board = { files = '2 ** 62', ranks = 4 }", &[], "limit of 1,024");
    refused("board = { files = 50, ranks = 50, keep = 'dark' }", &[], "1250 cells");
    refused(&format!("board.cells = [{}]", names("c", 1025)), &[], "limit of 1,024");

    let most =
        format!("players = [{}]\npiles.p.number = 256\npieces.a.each = 1\n", names("q", 1024));
    assert_eq!(fits(&most).slots.len(), 256 * 1024);
    refused(&format!("{most}pieces.b = {{}}"), &[], "more pieces");
    refused(&most.replace("= 256", "= 257"), &[], "more piles");
    refused(&most.replace("= 256", "= '10 ** 18'"), &[], "more piles");
    refused(&format!("players = [{}]", names("q", 1025)), &[], "more players");
    refused(&format!("let.{} = 1", "n".repeat(1025)), &[], "name is longer");
    refused(&"#".repeat((1 << 20) + 1), &[], "1 MiB");
    refused(GAME, &[&" ".repeat((1 << 20) + 1)], "1 MiB");
}
