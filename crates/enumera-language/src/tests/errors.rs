//! Each mistake gets its own message, which points at the right line and column.

use super::{built_in, try_read};
use crate::ErrorKind;
use crate::{Changes, Source, Syntax, read};

const CASES: &str = include_str!("model-errors.toml");

/// Gives a complaint unless the error has `says` in it and points where the text has a `§`.
fn complaint(marked: &str, says: &str) -> Option<String> {
    let syntax = if marked.starts_with('{') { Syntax::Json } else { Syntax::Toml };
    let Err(error) = read(
        &Source::from_text(&marked.replace('§', ""), syntax),
        &Changes::default(),
        &[],
        &Default::default(),
    ) else {
        return Some(format!("accepted: {marked}"));
    };
    let place = marked.split_once('§').map_or(String::new(), |(before, _)| {
        let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
        format!("--> <model>:{}:{column}\n", before.matches('\n').count() + 1)
    });
    let message = error.to_string();
    let right =
        error.kind() == ErrorKind::Model && message.contains(says) && message.contains(&place);
    (!right).then(|| format!("wanted {says:?} {place}{message}"))
}

#[test]
fn mistakes_are_named_and_located() {
    let cases: toml::Table = CASES.parse().unwrap();
    let mut complaints = Vec::new();
    for group in cases["group"].as_array().unwrap() {
        for case in group["cases"].as_array().unwrap() {
            let model = group["model"].as_str().unwrap().replace('@', case[0].as_str().unwrap());
            for model in [model.replace('\n', "\r\n"), model] {
                complaints.extend(complaint(&model, case[1].as_str().unwrap()));
            }
        }
    }
    complaints.dedup();
    assert!(complaints.is_empty(), "{}", complaints.join("\n\n"));
}

#[test]
fn a_mistake_in_a_lambda_also_shows_the_call() {
    let error = try_read(&built_in("bridge"), &["hcp(ace) > 3"]).unwrap_err();
    let expected = r#"expected a set of places, found a set of pieces
  --> <model>:12:36
   |
12 | hcp = "lambda hand: 4 * count(ace, hand) + 3 * count(king, hand) + 2 * count(queen, hand) + count(jack, hand)"
   |                                    ^^^^
   |
  ::: <expression>:1:1
   |
 1 | hcp(ace) > 3
   | -------- in this call"#;
    assert_eq!(error.to_string(), expected);
}

#[test]
fn changes_must_name_what_the_model_has() {
    let fail = |changes| {
        read(
            &Source::built_in("queens", super::BUILT_IN).unwrap(),
            &changes,
            &[],
            &Default::default(),
        )
        .unwrap_err()
    };
    let error = fail(Changes { params: vec![("queen".into(), 1)], ..Changes::default() });
    assert!(error.to_string().starts_with("the model has no param `queen`"), "{error}");
    assert!(error.to_string().ends_with("the choices are `n`"), "{error}");
    let error = fail(Changes { dropped_rules: vec!["diagonals".into()], ..Changes::default() });
    assert!(error.to_string().ends_with("did you mean `diagonal`?"), "{error}");
    let error = fail(Changes { added_rules: vec!["n = 1".into()], ..Changes::default() });
    assert!(error.to_string().contains("1 | n = 1\n  |   ^\n"), "{error}");
    assert_eq!(error.rule(), Some("n = 1"));
}
