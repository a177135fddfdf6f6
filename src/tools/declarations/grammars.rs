//! For each tree-sitter grammar, the node kinds that declare something.

use crate::language::Language;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// Has code inside, whose variables are local.
    Routine,
    /// Has members inside.
    Container,
    /// Has members inside, but declares no name.
    Extension,
    /// Declared only outside code, unless its value is a function.
    Variable,
    /// Declared only if its value is a function: `exports.run = function () {}`.
    Binding,
    /// A field or an enum value.
    Part,
    /// Code without a name.
    Closure,
    /// Words before a declaration that belong to its signature: `export`, `const`.
    Prefix,
    /// Lines before a declaration that belong only to its range.
    Decorators,
}

/// A node kind, the word for it, the field that holds its names, and its shape.
pub struct Rule(pub &'static str, pub &'static str, pub &'static str, pub Shape);

#[derive(Clone, Copy)]
pub struct Grammar {
    pub language: Language,
    /// Tried in turn while the tree has errors.
    pub parsers: &'static [fn() -> tree_sitter::Language],
    pub rules: &'static [Rule],
}

pub fn of(language: Language) -> Option<Grammar> {
    let (parsers, rules): (&[fn() -> tree_sitter::Language], _) = match language {
        Language::Nim | Language::Nif => return None,
        Language::Rust => (&[|| tree_sitter_rust::LANGUAGE.into()], RUST),
        Language::Python => (&[|| tree_sitter_python::LANGUAGE.into()], PYTHON),
        Language::Go => (&[|| tree_sitter_go::LANGUAGE.into()], GO),
        Language::JavaScript => (&[|| tree_sitter_javascript::LANGUAGE.into()], SCRIPT),
        // `<T>x` is a cast in one dialect and markup in the other.
        Language::TypeScript => (
            &[
                || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
                || tree_sitter_typescript::LANGUAGE_TSX.into(),
            ],
            SCRIPT,
        ),
        Language::C => (&[|| tree_sitter_c::LANGUAGE.into()], C),
    };
    Some(Grammar { language, parsers, rules })
}

use Shape::{Binding, Closure, Container, Decorators, Extension, Part, Prefix, Routine, Variable};

const RUST: &[Rule] = &[
    Rule("function_item", "fn", "name", Routine),
    Rule("function_signature_item", "fn", "name", Routine),
    Rule("macro_definition", "macro", "name", Routine),
    Rule("struct_item", "struct", "name", Container),
    Rule("enum_item", "enum", "name", Container),
    Rule("union_item", "union", "name", Container),
    Rule("trait_item", "trait", "name", Container),
    Rule("mod_item", "mod", "name", Container),
    Rule("type_item", "type", "name", Container),
    Rule("associated_type", "type", "name", Container),
    Rule("const_item", "const", "name", Routine),
    Rule("static_item", "static", "name", Routine),
    Rule("impl_item", "impl", "type", Extension),
    Rule("field_declaration", "field", "name", Part),
    Rule("enum_variant", "variant", "name", Part),
];

const PYTHON: &[Rule] = &[
    Rule("function_definition", "def", "name", Routine),
    Rule("class_definition", "class", "name", Container),
    Rule("type_alias_statement", "type", "left", Container),
    Rule("assignment", "var", "left", Variable),
    Rule("decorated_definition", "", "", Decorators),
];

const GO: &[Rule] = &[
    Rule("function_declaration", "func", "name", Routine),
    Rule("method_declaration", "func", "name", Routine),
    Rule("method_elem", "func", "name", Routine),
    Rule("type_spec", "type", "name", Container),
    Rule("type_alias", "type", "name", Container),
    Rule("const_spec", "const", "name", Variable),
    Rule("var_spec", "var", "name", Variable),
    Rule("field_declaration", "field", "name", Part),
    Rule("func_literal", "", "", Closure),
];

/// JavaScript and TypeScript.
const SCRIPT: &[Rule] = &[
    Rule("function_declaration", "function", "name", Routine),
    Rule("generator_function_declaration", "function", "name", Routine),
    Rule("function_signature", "function", "name", Routine),
    Rule("method_definition", "method", "name", Routine),
    Rule("method_signature", "method", "name", Routine),
    Rule("abstract_method_signature", "method", "name", Routine),
    Rule("class_declaration", "class", "name", Container),
    Rule("abstract_class_declaration", "class", "name", Container),
    Rule("class", "class", "name", Container),
    Rule("interface_declaration", "interface", "name", Container),
    Rule("type_alias_declaration", "type", "name", Container),
    Rule("enum_declaration", "enum", "name", Container),
    Rule("internal_module", "namespace", "name", Container),
    Rule("module", "module", "name", Container),
    Rule("variable_declarator", "var", "name", Variable),
    Rule("field_definition", "field", "property", Part),
    Rule("public_field_definition", "field", "name", Part),
    Rule("property_signature", "field", "name", Part),
    Rule("enum_assignment", "value", "name", Part),
    Rule("enum_body", "value", "name", Part),
    Rule("assignment_expression", "function", "left", Binding),
    Rule("pair", "function", "key", Binding),
    Rule("arrow_function", "", "", Closure),
    Rule("function_expression", "", "", Closure),
    Rule("generator_function", "", "", Closure),
    Rule("for_statement", "", "", Closure),
    Rule("for_in_statement", "", "", Closure),
    Rule("export_statement", "", "", Prefix),
    Rule("lexical_declaration", "", "", Prefix),
    Rule("variable_declaration", "", "", Prefix),
];

const C: &[Rule] = &[
    Rule("function_definition", "function", "declarator", Routine),
    Rule("preproc_def", "define", "name", Routine),
    Rule("preproc_function_def", "define", "name", Routine),
    Rule("type_definition", "typedef", "declarator", Container),
    Rule("struct_specifier", "struct", "name", Container),
    Rule("union_specifier", "union", "name", Container),
    Rule("enum_specifier", "enum", "name", Container),
    Rule("declaration", "declare", "declarator", Variable),
    Rule("field_declaration", "field", "declarator", Part),
    Rule("enumerator", "value", "name", Part),
];
