//! Deck lists as deck builders export them.

use enumera::{DeckList, Model, Setting};

/// Each piece of the model, and its copies.
fn pieces(model: Model) -> String {
    let space = model.set("hand_size", 1).space().unwrap();
    let copies =
        |piece| format!("{piece} {}", space.odds(&format!("has({piece})"), &[]).unwrap().ways);
    Vec::from_iter(space.schema().pieces().map(copies)).join(", ")
}

fn deck(list: impl AsRef<[u8]>) -> String {
    pieces(Model::from_deck_list(list).unwrap_or_else(|error| panic!("{error}")))
}

#[test]
fn every_list_gives_its_deck_or_is_refused() {
    let file: toml::Table = include_str!("../../data/deck-lists.toml").parse().unwrap();
    let mut faults = Vec::new();
    for case in file["case"].as_array().unwrap() {
        let text = |key: &str| case.get(key).map(|value| value.as_str().unwrap());
        let size = case.get("size").map(|size| size.as_integer().unwrap() as u64);
        let list = text("list").unwrap();
        let saved = format!("\u{feff}{}", list.replace('\n', " \r\n"));
        for list in [list, &saved] {
            let found = match DeckList::read(list, size) {
                Ok(DeckList { model, summary, .. }) => format!("{}. {summary}.", pieces(model)),
                Err(error) => format!("refused: {error}"),
            };
            let is_right = match (text("deck"), text("refused")) {
                (Some(deck), _) => found.starts_with(&format!("{deck}. ")),
                (None, Some(words)) => found.starts_with("refused") && found.contains(words),
                (None, None) => found.starts_with("jotun_grunt 4, fire_ice 4, gaeas_cradle 52. "),
            };
            if !is_right || text("summary").is_some_and(|it| !found.ends_with(&format!("{it}."))) {
                faults.push(format!("{list}\n=> {found}"));
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    let wide = Vec::from_iter("\u{feff}7 Jötun".encode_utf16().flat_map(u16::to_be_bytes));
    assert_eq!(deck(wide), "jotun 7");
}

#[test]
fn types_and_categories_are_tags() {
    let list = "Lands (20)\n20 Mountain\n// Burn\n4 Bolt #Cheap Burn #!Red\n6x Maker [Tokens,Land]\n30 Red";
    let space = Model::from_deck_list(list).unwrap().set("hand_size", 1).space().unwrap();
    let ways = |tag| space.odds(&format!("has({tag})"), &[]).unwrap().ways.to_string();
    let tags = ["lands", "land", "tokens", "cheap_burn", "red_2", "red"];
    assert_eq!(tags.map(ways), ["26", "6", "6", "4", "4", "30"]);
}

#[test]
fn a_card_is_asked_for_as_the_list_spells_it() {
    let list =
        "1 Lim-Dûl's Vault (ALL) 1\n2 Nidoran ♀\n3 Nidoran ♂\n4 Count\n5 Day // Night\n6 ?\n7 !";
    let space = Model::from_deck_list(list).unwrap().set("hand_size", 1).space().unwrap();
    let odds = |name: &str| space.odds(&format!("has(card(\"{name}\"))"), &[]);
    let names = ["lim-dul’s vault", "Nidoran ♀", "Nidoran ♂", "Count", "Day", "?", "!"];
    for (copies, name) in (1u32..).zip(names) {
        assert_eq!(odds(name).unwrap().ways, copies.into(), "{name}");
    }
    assert_eq!(odds("Lim-Dûl's Vault (ALL) 1").unwrap().ways, 1u32.into());
    for name in ["Lim-Dul's Valut", "Vault"] {
        let error = odds(name).unwrap_err().to_string();
        assert!(error.contains("did you mean `Lim-Dûl's Vault`?"), "{error}");
    }
    let by_hand = Model::built_in("magic").unwrap().space().unwrap();
    assert_eq!(by_hand.odds("has(card('Bolt'))", &[]), by_hand.odds("has(bolt)", &[]));
}

#[test]
fn any_name_stays_text() {
    let names = [
        ("\"Ach! Hans, Run!\"", "ach_hans_run"),
        ("y = { total = 9 } \\ '''\u{1b}", "y_total_9"),
        ("B.F.M. (Big Furry Monster)", "b_f_m_big_furry_monster"),
        ("1996 World Champion", "card_1996_world_champion"),
        ("Count", "count_card"),
        ("Not", "not_card"),
        ("Hand", "hand_2"),
        ("???", "unnamed_card"),
        ("!!!", "unnamed_card_2"),
        ("Æther Vial", "aether_vial"),
        ("Jinzo #7", "jinzo_7"),
        ("Pip-Boy 3000", "pip_boy_3000"),
        ("ドラゴン", "ドラゴン"),
    ];
    let list: String = names.iter().map(|(name, _)| format!("2 {name}\n")).collect();
    assert_eq!(
        deck(format!("Name a \"b\" \\\n{list}")),
        names.map(|(_, word)| format!("{word} 2")).join(", ")
    );
}

#[test]
fn what_is_no_list_is_refused() {
    let error = |list: &[u8]| Model::from_deck_list(list).unwrap_err();
    assert!(error(b"4 Bolt\n4 J\xf6tun").to_string().starts_with("line 2"));
    assert!(error(b"Pok\xe9mon: 4\n4 Bolt").to_string().contains("UTF-8"));
    assert!(error("<a>".repeat(100_000).as_bytes()).to_string().contains("nested"));
    assert_eq!(error(b"4 Bolt\n\n4 Shock").setting(), Some(Setting::DeckSize));
}
