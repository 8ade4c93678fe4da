//! Deck lists as deck builders export them.

use enumera::Model;

/// Each piece of the model, and its copies.
fn deck(list: impl AsRef<[u8]>) -> String {
    let model = Model::from_deck_list(list).unwrap_or_else(|error| panic!("{error}"));
    let space = model.set("hand_size", 1).space().unwrap();
    let copies =
        |piece| format!("{piece} {}", space.odds(&format!("has({piece})"), &[]).unwrap().ways);
    Vec::from_iter(space.schema().pieces().map(copies)).join(", ")
}

#[test]
fn every_export_gives_the_same_deck() {
    let lists = [
        "Deck\n4 Jötun Grunt (CSP) 8\n2 Fire // Ice\n2x fire/ice\n52 Gaea's Cradle\n\nSideboard\n3 Jötun Grunt",
        "4 Jo\u{308}tun Grunt\r\n4 Fire /// Ice\r\n52 Gaea’s Cradle\r\n\r\n15 Duress\r\n",
        "About\rName Mine\r\rCommander\r1 Atraxa\r\r4 x Jötun Grunt\rFire // Ice x4\r52\tGaea's Cradle",
        "// Mine\n4 [CSP] Jötun Grunt\n4 Fire // Ice\nSB: 2 Duress\n52 Gaea's Cradle\n//Sideboard\n1 Opt",
        "4x Jötun Grunt (csp) 8 *F* [Creature] ^Have,#37d67a^\n1x Opt (xln) 65 [Maybeboard{noDeck}]\n\
         4x Fire // Ice (plst) APC-128\n52x Gaea's Cradle [USG]",
        "\u{feff}Creatures (4)\n4 Jötun Grunt\n\nSpells:\n4 Fire // Ice\n\nLANDS (52)\n52 Gaea's Cradle\nSIDEBOARD:\nLands\n1 Wastes",
        "### Mine\n# Class: Mage\n# 4x (2) Jötun Grunt\n# 4x (2) Fire // Ice\n# 52x (0) Gaea's Cradle\nAAECAf0EAA+7ApUDqwS0BOYEAA==",
    ];
    for list in lists {
        assert_eq!(deck(list), "jotun_grunt 4, fire_ice 4, gaeas_cradle 52", "{list}");
    }
    let wide = Vec::from_iter("\u{feff}7 Jötun".encode_utf16().flat_map(u16::to_be_bytes));
    assert_eq!(deck(wide), "jotun 7");
    assert_eq!(deck("45 Bolt\n\n15 Mountain"), "bolt 45, mountain 15");
    let tagged = Model::from_deck_list(lists[5]).unwrap().space().unwrap();
    assert_eq!(tagged.heatmap("lands", &[]).unwrap().get("hand").unwrap().to_string(), "91/15");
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
        ("???", "card"),
        ("!!!", "card_2"),
        ("Æther Vial", "aether_vial"),
        ("ドラゴン", "ドラゴン"),
    ];
    let list: String = names.iter().map(|(name, _)| format!("2 {name}\n")).collect();
    assert_eq!(
        deck(format!("Name a \"b\" \\\n{list}")),
        names.map(|(_, word)| format!("{word} 2")).join(", ")
    );
}

#[test]
fn a_line_that_cannot_be_read_is_named() {
    let lists: [(&[u8], &str); 7] = [
        (b"4 Bolt\r\nShock\r\n", "line 2: cannot read `Shock`"),
        (b"4 Bolt\n\nShock (4)", "line 3"),
        (b"4 Bolt\nName Sticker Goblin", "line 2"),
        (b"-4 Bolt", "line 1"),
        (b"99999999999 Bolt", "line 1"),
        (b"4 Bolt\n4 J\xf6tun", "line 2"),
        (b"Sideboard\n4 Bolt", "no cards"),
    ];
    for (list, words) in lists {
        let error = Model::from_deck_list(list).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
