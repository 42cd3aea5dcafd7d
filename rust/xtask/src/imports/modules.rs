//! Follows a path through a crate's modules, `use` lines and globs to the file that defines it.

use std::collections::{BTreeMap, BTreeSet};

use super::parse::{Names, Path, SourceFile};

pub enum Target<'a> {
    Module(Path),
    /// Anything else in the crate, by the file that defines it.
    Item(&'a str),
    /// Something that a `use` took from another crate.
    External,
}

pub struct Modules<'a>(BTreeMap<&'a [String], (&'a str, &'a Names)>);

impl<'a> Modules<'a> {
    pub fn new(files: &'a [SourceFile]) -> Self {
        let mut modules = BTreeMap::new();
        for file in files {
            for (module, names) in &file.modules {
                modules.insert(module.as_slice(), (file.path.as_str(), names));
            }
        }
        Self(modules)
    }

    pub fn file_of(&self, module: &[String]) -> Option<&'a str> {
        self.0.get(module).map(|(file, _)| *file)
    }

    /// `None` if the path starts with a name that the crate does not declare, such as a variable's.
    pub fn resolve(&self, module: &[String], path: &[String]) -> Option<Target<'a>> {
        Search::new(self).follow(module, path, false)
    }

    /// The same, for the part of a path that comes before a `::`.
    pub fn resolve_prefix(&self, module: &[String], path: &[String]) -> Option<Target<'a>> {
        Search::new(self).follow(module, path, true)
    }
}

struct Search<'a, 'm> {
    modules: &'m Modules<'a>,
    /// The look-ups under way, since globs may import each other.
    open: BTreeSet<(Path, String, bool)>,
}

impl<'a, 'm> Search<'a, 'm> {
    fn new(modules: &'m Modules<'a>) -> Self {
        Self {
            modules,
            open: BTreeSet::new(),
        }
    }

    fn follow(&mut self, from: &[String], path: &[String], is_prefix: bool) -> Option<Target<'a>> {
        let mut target = Target::Module(from.to_vec());
        for (at, name) in path.iter().enumerate() {
            let Target::Module(module) = target else {
                break;
            };
            target = match name.as_str() {
                "crate" => Target::Module(Path::new()),
                "self" => Target::Module(module),
                "super" => Target::Module(module.split_last()?.1.to_vec()),
                _ => match self.look_up(&module, name, is_prefix || at + 1 < path.len()) {
                    Some(found) => found,
                    None if at == 0 => return None,
                    // The code compiles, so a macro in that module must declare the name.
                    None => Target::Item(self.modules.file_of(&module)?),
                },
            };
        }
        Some(target)
    }

    fn look_up(&mut self, module: &[String], name: &str, is_prefix: bool) -> Option<Target<'a>> {
        let key = (module.to_vec(), name.to_owned(), is_prefix);
        if !self.open.insert(key.clone()) {
            return None;
        }
        let found = self
            .declared(module, name, is_prefix)
            .or_else(|| self.in_globs(module, name, is_prefix));
        self.open.remove(&key);
        found
    }

    fn declared(&mut self, module: &[String], name: &str, is_prefix: bool) -> Option<Target<'a>> {
        let (file, names) = *self.modules.0.get(module)?;
        let child = [module, &[name.to_owned()]].concat();
        let child = self.modules.file_of(&child).map(|_| Target::Module(child));
        // A module and a function may share a name, and only the module can come before `::`.
        if is_prefix && child.is_some() {
            child
        } else if names.items.contains(name) && !(is_prefix && names.uses.contains_key(name)) {
            Some(Target::Item(file))
        } else if let Some(path) = names.uses.get(name) {
            self.follow(module, path, is_prefix)
                .or(Some(Target::External))
        } else {
            child
        }
    }

    fn in_globs(&mut self, module: &[String], name: &str, is_prefix: bool) -> Option<Target<'a>> {
        let (_, names) = *self.modules.0.get(module)?;
        names.globs.iter().find_map(|glob| {
            // A glob's own path is not looked for in other globs, which keeps the search short.
            let first = glob.first()?;
            if !["crate", "self", "super"].contains(&first.as_str()) {
                self.declared(module, first, true)?;
            }
            match self.follow(module, glob, true)? {
                Target::Module(source) => self.look_up(&source, name, is_prefix),
                _ => None,
            }
        })
    }
}
