//! The header is the one that the source gives, and C programs work with either library.

use std::path::Path;
use std::process::Command;

const CRATE: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn the_header_is_up_to_date() {
    let config = cbindgen::Config::from_root_or_default(CRATE);
    let source =
        cbindgen::Builder::new().with_config(config).with_src(format!("{CRATE}/src/lib.rs"));
    let (mut header, path) = (Vec::new(), format!("{CRATE}/include/enumera.h"));
    source.generate().unwrap().write(&mut header);
    if std::env::var_os("ENUMERA_WRITE_HEADER").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(
        std::fs::read(&path).unwrap() == header,
        "set ENUMERA_WRITE_HEADER=1 and run this test"
    );
}

/// Compiles a program against a library that Cargo has put beside this test, and runs it.
#[cfg(unix)]
fn run(source: &str, library: &str) -> String {
    run_in(tempfile::tempdir().unwrap(), source, library)
}

#[cfg(unix)]
fn run_in(folder: tempfile::TempDir, source: &str, library: &str) -> String {
    let test = std::env::current_exe().unwrap();
    let (libraries, program) = (test.parent().unwrap(), folder.path().join("program"));
    let compiled = Command::new("cc")
        .args(["-std=c99", "-Wall", "-Wextra", "-Werror", &format!("-I{CRATE}/include")])
        .args([Path::new(CRATE).join(source), libraries.join(library)])
        .args([&format!("-Wl,-rpath,{}", libraries.display()), "-lpthread", "-ldl", "-lm", "-o"])
        .arg(&program)
        .status();
    assert!(compiled.unwrap().success());
    let output = Command::new(program).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[cfg(unix)]
fn the_example_links_statically_and_agrees_with_rust() {
    let indexer =
        enumera::Model::load("endgame").unwrap().up_to("all").space().unwrap().indexer().unwrap();
    let index = indexer.rank_bitboards(&[1u64 << 4, 1 << 60, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
    assert_eq!(
        run("examples/endgame.c", "libenumera_c.a"),
        format!("{index} of {}\n", indexer.count())
    );
}

#[test]
#[cfg(unix)]
fn every_call_works_through_the_shared_library() {
    assert_eq!(run("tests/calls.c", &format!("libenumera_c{}", std::env::consts::DLL_SUFFIX)), "");
}

#[test]
#[cfg(target_os = "linux")]
fn a_limit_is_an_error_after_which_the_host_goes_on() {
    assert_eq!(run("tests/limits.c", "libenumera_c.so"), "");
}

#[test]
#[cfg(unix)]
fn moves_are_played_and_a_solution_is_probed() {
    let folder = tempfile::tempdir().unwrap();
    let space = enumera::Model::load("tic-tac-toe").unwrap().up_to("all").space().unwrap();
    let options = enumera::SolveOptions::default().out(folder.path().join("noughts.solution"));
    space.game().unwrap().solve(&options).unwrap();
    let library = format!("libenumera_c{}", std::env::consts::DLL_SUFFIX);
    assert_eq!(run_in(folder, "tests/play.c", &library), "");
}
