//! Reads what each file of a crate declares and which paths it mentions. Test code is left out.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, anyhow};
use proc_macro2::{Delimiter, Ident, Spacing, TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, ItemMod, ItemUse, Meta, UseTree, Visibility};

/// A path's segments. A module's path starts beneath the crate's root.
pub type Path = Vec<String>;

#[derive(Default)]
pub struct SourceFile {
    /// Inside `src`, such as `mount/api/rider.rs`.
    pub path: String,
    /// The file's own module, and those written inline in it.
    pub modules: BTreeMap<Path, Names>,
    pub mentions: Vec<Mention>,
    pub unsafe_lines: BTreeSet<usize>,
    pub flush_lines: BTreeSet<usize>,
}

/// What is in scope in a module. A `use` inside a function counts as its module's.
#[derive(Default)]
pub struct Names {
    pub items: BTreeSet<String>,
    pub uses: BTreeMap<String, Path>,
    pub globs: Vec<Path>,
}

pub struct Mention {
    /// The module in which the path is written.
    pub module: Path,
    pub path: Path,
    pub line: usize,
    pub role: Role,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Use,
    ReExport,
    Code,
}

/// Starts at `lib.rs` and follows the `mod` lines.
pub fn parse_crate(sources: &BTreeMap<String, String>) -> Result<Vec<SourceFile>> {
    let mut files = Vec::new();
    let mut waiting = vec![Path::new()];
    while let Some(module) = waiting.pop() {
        let stem = if module.is_empty() {
            "lib".into()
        } else {
            module.join("/")
        };
        let (path, source) = [format!("{stem}.rs"), format!("{stem}/mod.rs")]
            .iter()
            .find_map(|path| sources.get_key_value(path))
            .with_context(|| format!("neither {stem}.rs nor {stem}/mod.rs exists"))?;
        let mut reader = Reader {
            module,
            ..Reader::default()
        };
        reader
            .read(source)
            .map_err(|error| anyhow!("{path}:{}: {error}", error.span().start().line))?;
        waiting.extend(reader.children);
        files.push(SourceFile {
            path: path.clone(),
            ..reader.file
        });
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

#[derive(Default)]
struct Reader {
    file: SourceFile,
    module: Path,
    /// The modules that have files of their own.
    children: Vec<Path>,
}

impl Reader {
    fn read(&mut self, source: &str) -> syn::Result<()> {
        let tokens: TokenStream = source.parse()?;
        self.names();
        self.visit_file(&syn::parse2(tokens.clone())?);
        self.find_words(tokens);
        Ok(())
    }

    fn names(&mut self) -> &mut Names {
        self.file.modules.entry(self.module.clone()).or_default()
    }

    fn mention(&mut self, path: Path, line: usize, role: Role) {
        let module = self.module.clone();
        self.file.mentions.push(Mention {
            module,
            path,
            line,
            role,
        });
    }

    fn read_use(&mut self, tree: &UseTree, mut path: Path, role: Role) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.read_use(&step.tree, path, role);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.read_use(tree, path.clone(), role);
                }
                return;
            }
            UseTree::Glob(glob) => {
                self.names().globs.push(path.clone());
                return self.mention(path, glob.star_token.span.start().line, role);
            }
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        if name != "self" {
            path.push(name.to_string());
        }
        if let Some(alias) = alias.or(path.last().cloned()) {
            self.names().uses.insert(alias, path.clone());
        }
        self.mention(path, line_of(name), role);
    }

    /// Works on tokens, so that it also sees inside macros.
    fn find_words(&mut self, tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.find_words(group.stream()),
                TokenTree::Ident(word) if word == "unsafe" => {
                    self.file.unsafe_lines.insert(line_of(word));
                }
                TokenTree::Ident(word) if word == "flush" && is_function_use(&tokens, at) => {
                    self.file.flush_lines.insert(line_of(word));
                }
                _ => {}
            }
        }
    }
}

impl Visit<'_> for Reader {
    fn visit_item(&mut self, item: &Item) {
        let (attributes, name) = header(item);
        if !attributes.iter().any(is_test_only) {
            self.names().items.extend(name.map(Ident::to_string));
            visit::visit_item(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &ItemMod) {
        self.module.push(item.ident.to_string());
        if let Some((_, items)) = &item.content {
            self.names();
            items.iter().for_each(|item| self.visit_item(item));
        } else {
            self.children.push(self.module.clone());
        }
        self.module.pop();
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let role = match item.vis {
            Visibility::Inherited => Role::Use,
            _ => Role::ReExport,
        };
        self.read_use(&item.tree, Path::new(), role);
    }

    /// `pub(in crate::mount)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if let (None, Some(first)) = (&path.leading_colon, path.segments.first()) {
            let segments = path.segments.iter().map(|step| step.ident.to_string());
            self.mention(segments.collect(), line_of(&first.ident), Role::Code);
        }
        visit::visit_path(self, path);
    }

    /// The arguments of macros and attributes, in which every `a::b::c` is taken for a path.
    fn visit_token_stream(&mut self, stream: &TokenStream) {
        let tokens = Vec::from_iter(stream.clone());
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.visit_token_stream(&group.stream()),
                TokenTree::Ident(word) if starts_path(&tokens[..at]) => {
                    for path in paths_at(&tokens[at..]) {
                        self.mention(path, line_of(word), Role::Code);
                    }
                }
                _ => {}
            }
        }
    }
}

/// An item's attributes, and the name that it declares unless it is a module.
fn header(item: &Item) -> (&[Attribute], Option<&Ident>) {
    match item {
        Item::Const(item) => (&item.attrs, Some(&item.ident)),
        Item::Enum(item) => (&item.attrs, Some(&item.ident)),
        Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
        Item::Impl(item) => (&item.attrs, None),
        Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
        Item::Mod(item) => (&item.attrs, None),
        Item::Static(item) => (&item.attrs, Some(&item.ident)),
        Item::Struct(item) => (&item.attrs, Some(&item.ident)),
        Item::Trait(item) => (&item.attrs, Some(&item.ident)),
        Item::Type(item) => (&item.attrs, Some(&item.ident)),
        Item::Union(item) => (&item.attrs, Some(&item.ident)),
        Item::Use(item) => (&item.attrs, None),
        _ => (&[], None),
    }
}

fn is_test_only(attribute: &Attribute) -> bool {
    matches!(&attribute.meta, Meta::List(list) if list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

fn line_of(word: &Ident) -> usize {
    word.span().start().line
}

fn is_separator(tokens: &[TokenTree]) -> bool {
    matches!(tokens, [TokenTree::Punct(a), TokenTree::Punct(b)]
        if a.as_char() == ':' && a.spacing() == Spacing::Joint && b.as_char() == ':')
}

fn ends_with_separator(tokens: &[TokenTree]) -> bool {
    is_separator(&tokens[tokens.len().saturating_sub(2)..])
}

fn starts_with_separator(tokens: &[TokenTree]) -> bool {
    tokens.get(..2).is_some_and(is_separator)
}

/// Whether a word that follows these tokens starts a path, as a field or a later segment does not.
fn starts_path(before: &[TokenTree]) -> bool {
    let is_dot = |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == '.');
    let dots = before.iter().rev().take_while(|token| is_dot(token));
    dots.count() != 1 && !ends_with_separator(before)
}

/// The path that the tokens start with, or each of those in `a::{b, c}`.
fn paths_at(tokens: &[TokenTree]) -> Vec<Path> {
    match tokens {
        [TokenTree::Ident(word), rest @ ..] => {
            let mut paths = if starts_with_separator(rest) {
                paths_at(&rest[2..])
            } else {
                vec![Path::new()]
            };
            paths
                .iter_mut()
                .for_each(|path| path.insert(0, word.to_string()));
            paths
        }
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let is_comma =
                |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ',');
            Vec::from_iter(group.stream())
                .split(is_comma)
                .flat_map(paths_at)
                .collect()
        }
        _ => vec![Path::new()],
    }
}

/// Whether the word is called, passed by its path or renamed, which would hide a later call.
fn is_function_use(tokens: &[TokenTree], at: usize) -> bool {
    let (before, after) = (&tokens[..at], &tokens[at + 1..]);
    match (before.last(), after.first()) {
        (Some(TokenTree::Ident(word)), _) if word == "fn" => false,
        (_, Some(TokenTree::Group(group))) if group.delimiter() == Delimiter::Parenthesis => true,
        (_, Some(TokenTree::Ident(word))) if word == "as" => true,
        _ => ends_with_separator(before) && !starts_with_separator(after),
    }
}
