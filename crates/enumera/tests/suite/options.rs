//! The command line's options, for data files that spell a space with them.

use enumera::Model;

pub fn with_options<'a>(model: Model, options: impl Iterator<Item = (&'a str, &'a str)>) -> Model {
    options.fold(model, |model, (flag, value)| match (flag, value.split_once('=')) {
        ("--set", Some((param, number))) => model.set(param, number.parse().unwrap()),
        ("--where", _) => model.require(value),
        ("--without", _) => model.without(value),
        ("--up-to", _) => model.up_to(value),
        _ => panic!("unknown option {flag} {value}"),
    })
}
