//! In every crate, the top-level modules form no cycle, and no two public types share a name.
//!
//! A module depends on another if it names it by a path from `crate` or `super`, or names something that the crate's
//! root re-exports from it. Unit tests may use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use tempfile::TempDir;

/// Each top-level module, and those that it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

/// Each library of the workspace, and the folder of its source.
fn crates() -> Vec<(String, PathBuf)> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let manifest: toml::Table = fs::read_to_string(workspace.join("Cargo.toml")).unwrap().parse().unwrap();
    let members = manifest["workspace"]["members"].as_array().unwrap().iter().map(|member| member.as_str().unwrap());
    members
        .map(|member| (member.to_owned(), workspace.join(member).join("src")))
        .filter(|(_, source)| source.join("lib.rs").exists())
        .collect()
}

#[test]
fn no_public_type_name_has_two_meanings() {
    let mut names = Vec::new();
    crates().iter().filter(|(name, _)| name != "tests").for_each(|(_, source)| list_public_types(source, &mut names));
    names.sort();
    let repeated: Vec<_> = names.array_windows().filter(|[a, b]| a == b).map(|[name, _]| name).collect();
    // Each of these is one thing, as a scene describes it and as the engine holds it.
    assert_eq!(repeated, ["Motor", "Shape"]);
}

#[test]
fn the_top_level_modules_of_each_crate_form_no_cycle() {
    let graphs: BTreeMap<_, _> = crates().into_iter().map(|(name, source)| (name, graph(&source))).collect();
    assert!(graphs["server"]["http"].contains("directory"), "the check finds dependencies");
    let cycles: Vec<_> =
        graphs.iter().filter_map(|(name, graph)| Some(format!("{name}: {}", cycle(graph)?.join(" -> ")))).collect();
    assert!(cycles.is_empty(), "{cycles:#?}");

    for module in ["http", "socket"] {
        let reached = ["cluster", "local", "nats", "store"].map(|hidden| graphs["server"][module].contains(hidden));
        assert_eq!(reached, [false; 4], "{module} knows rooms only through the directory");
    }
}

#[test]
fn a_cycle_is_found_however_it_is_written() {
    let find = |back: &str| {
        let source = TempDir::new().unwrap();
        fs::create_dir(source.path().join("b")).unwrap();
        for (file, text) in [
            ("lib.rs", "mod a; mod b; pub use a::{Thing, Other as Renamed};"),
            ("a.rs", "use crate::b::inner;"),
            ("b/mod.rs", "pub mod inner;"),
            ("b/inner.rs", back),
        ] {
            fs::write(source.path().join(file), text).unwrap();
        }
        cycle(&graph(source.path()))
    };
    for back in [
        "use crate::a::Thing;",
        "use crate::{b::x, a::{Thing}};",
        "fn f() { println!(\"{}\", super::super::a::f()); }",
        "mod deep { use super::super::super::a; }",
        "use crate::Renamed;",
    ] {
        assert_eq!(find(back).unwrap(), ["a", "b", "a"], "{back}");
    }
    for harmless in ["// crate::a", "use super::a;", "use crate::b::{a};", "#[cfg(test)] mod tests { use crate::a; }"] {
        assert_eq!(find(harmless), None, "{harmless}");
    }
}

fn list_public_types(path: &Path, names: &mut Vec<String>) {
    if path.is_dir() {
        fs::read_dir(path).unwrap().for_each(|entry| list_public_types(&entry.unwrap().path(), names));
    } else if path.extension().is_some_and(|extension| extension == "rs") {
        for [visibility, kind, name] in tokens(path).array_windows() {
            let is_type = ["struct", "enum", "trait", "type"].iter().any(|word| is(kind, word));
            names.extend((is(visibility, "pub") && is_type).then(|| name.to_string()));
        }
    }
}

fn graph(source: &Path) -> Graph {
    let mut graph = Graph::new();
    for entry in fs::read_dir(source).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap().to_owned();
        if module != "lib" && module != "main" {
            scan_path(&path, 1, graph.entry(module).or_default());
        }
    }
    let homes = homes(&tokens(&source.join("lib.rs")), &graph);
    let resolve = |(module, names): (&String, &BTreeSet<String>)| {
        let used = names.iter().filter_map(|name| homes.get(name)).filter(|used| *used != module);
        (module.clone(), used.cloned().collect())
    };
    graph.iter().map(resolve).collect()
}

/// The module behind each name at a crate's root: a module itself, or what a `use` there takes from one.
fn homes(root: &[TokenTree], modules: &Graph) -> BTreeMap<String, String> {
    let mut homes: BTreeMap<_, _> = modules.keys().map(|module| (module.clone(), module.clone())).collect();
    for item in root.split(|token| is(token, ";")) {
        let path = TokenStream::from_iter(item.iter().skip_while(|token| !is(token, "use")).cloned()).to_string();
        let words = path.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let mut words = words.filter(|word| !["", "use", "crate", "self", "as"].contains(word));
        if let Some(module) = words.next().filter(|word| modules.contains_key(*word)) {
            words.for_each(|name| _ = homes.entry(name.to_owned()).or_insert(module.to_owned()));
        }
    }
    homes
}

/// `depth` is how many `super`s lead from the module at `path` to the crate's root.
fn scan_path(path: &Path, depth: usize, names: &mut BTreeSet<String>) {
    if path.is_dir() {
        for child in fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()) {
            scan_path(&child, depth + usize::from(!child.ends_with("mod.rs")), names);
        }
    } else if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
        scan(&tokens(path), depth, names);
    }
}

/// Adds each name that these tokens take from the crate's root.
fn scan(tokens: &[TokenTree], depth: usize, names: &mut BTreeSet<String>) {
    // How far the path that is being read has come from the root, while it has only `crate` and `super` in it.
    let mut level = None;
    for (index, token) in tokens.iter().enumerate() {
        let before = |back: usize, word| index.checked_sub(back).is_some_and(|index| is(&tokens[index], word));
        match token {
            _ if is(token, ":") => continue,
            _ if is(token, "crate") => level = Some(0),
            _ if is(token, "super") => level = level.unwrap_or(depth).checked_sub(1),
            TokenTree::Ident(name) if level.take() == Some(0) => _ = names.insert(name.to_string()),
            TokenTree::Group(group) => {
                let inside: Vec<_> = group.stream().into_iter().collect();
                if level.take() == Some(0) && group.delimiter() == Delimiter::Brace {
                    names
                        .extend(inside.split(|token| is(token, ",")).filter_map(<[_]>::first).map(ToString::to_string));
                } else if !(before(2, "mod") && before(1, "tests")) {
                    scan(&inside, depth + usize::from(before(2, "mod")), names);
                }
            }
            _ => level = None,
        }
    }
}

fn tokens(file: &Path) -> Vec<TokenTree> {
    fs::read_to_string(file).unwrap().parse::<TokenStream>().unwrap().into_iter().collect()
}

fn is(token: &TokenTree, word: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == word
}

/// A path through the graph that ends where it starts, if there is one.
fn cycle(graph: &Graph) -> Option<Vec<String>> {
    // What is left after taking away, again and again, the modules that use none of the rest.
    let mut left = graph.clone();
    while let Some(leaf) = left.iter().find(|(_, used)| !used.iter().any(|used| left.contains_key(used))) {
        left.remove(&leaf.0.clone());
    }
    let mut path = vec![left.keys().next()?.clone()];
    loop {
        let next = left[path.last()?].iter().find(|used| left.contains_key(*used))?.clone();
        let start = path.iter().position(|module| *module == next);
        path.push(next);
        if let Some(start) = start {
            return Some(path.split_off(start));
        }
    }
}
