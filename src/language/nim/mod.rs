mod mask;
mod scan;

use super::clue::Clues;
use super::{Descriptor, Reader};

pub static NIM: Descriptor = Descriptor {
    clues: Clues {
        keywords: "proc func method iterator converter template macro type const",
        variables: "let var enum",
        never_after: ". = [ return",
        looks_declared: |sides| sides.precedes("*`"),
    },
    test_files: "test_* *_test",
    entry_points: "main",
    ignores_style: true,
    export_mark: "*",
    has_sections: true,
    comments_lead: false,
    ..Descriptor::new("nim", &["nim", "nims"], Reader::Scanner(scan::read))
};
