//! A program's name to its row, through a hash table that the compiler fills.

use super::{Program, TABLE};

const SLOTS: usize = 2048;
const EMPTY: (u8, u8) = (u8::MAX, 0);

/// Each slot holds the places of a group in [`TABLE`] and of a row in that group.
static INDEX: [(u8, u8); SLOTS] = {
    let mut index = [EMPTY; SLOTS];
    let mut group = 0;
    while group < TABLE.len() {
        let mut row = 0;
        while row < TABLE[group].len() {
            let mut names = TABLE[group][row].names.as_bytes();
            while !names.is_empty() {
                let mut length = 0;
                while length < names.len() && names[length] > b' ' {
                    length += 1;
                }
                let mut slot = first_slot(names.split_at(length).0);
                while index[slot].0 != EMPTY.0 {
                    slot = (slot + 1) % SLOTS;
                }
                index[slot] = (group as u8, row as u8);
                names = names.split_at(length).1.trim_ascii_start();
            }
            row += 1;
        }
        group += 1;
    }
    index
};

/// FNV-1a.
const fn first_slot(mut name: &[u8]) -> usize {
    let mut hash: u32 = 0x811c_9dc5;
    while let [byte, rest @ ..] = name {
        hash = (hash ^ *byte as u32).wrapping_mul(0x0100_0193);
        name = rest;
    }
    (hash ^ (hash >> 16)) as usize % SLOTS
}

pub fn find(name: &str) -> Option<(&'static str, &'static Program)> {
    let slots = (first_slot(name.as_bytes())..).map(|slot| INDEX[slot % SLOTS]);
    slots.take_while(|&slot| slot != EMPTY).find_map(|(group, row)| {
        let row = &TABLE[usize::from(group)][usize::from(row)];
        Some((row.name(name)?, row))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_finds_its_own_row_in_a_few_steps() {
        for row in TABLE.iter().copied().flatten() {
            for name in row.names.split_ascii_whitespace() {
                assert_eq!(
                    find(name).map(|(_, found)| found.names),
                    Some(row.names),
                    "{name} is listed twice"
                );
            }
        }
        assert!(find("").is_none() && find("frobnicate").is_none());
        assert!(INDEX.iter().filter(|&&slot| slot != EMPTY).count() < SLOTS / 2);
    }
}
