//! Finds the type that a name means where it is written.

use super::*;
use crate::syntax::{TypeName, TypeParameter};

impl Program<'_> {
    /// The erasure of a type that is written in a class, and perhaps in one of its methods.
    pub fn written_type(&self, class: ClassId, method: Option<MethodId>, written: TypeName) -> Type {
        let base = match self.type_variable(class, method, written.name) {
            Some(variable) => {
                match variable.bound.filter(|bound| self.type_variable(class, method, bound.name).is_none()) {
                    Some(bound) => self.type_in(Some(class), self[class].file, bound.name),
                    None => Type::library("java.lang.Object").base,
                }
            }
            None => self.type_in(Some(class), self[class].file, written.name),
        };
        Type { base, dimensions: written.dimensions }
    }

    pub(super) fn type_variable(&self, class: ClassId, method: Option<MethodId>, name: Name) -> Option<TypeParameter> {
        let of_classes = self.enclosing(class).flat_map(|class| {
            let within = self[class].decl.within.map(|index| self.method_at(self[class].file, index));
            self[class]
                .decl
                .type_parameters
                .iter()
                .chain(within.into_iter().flat_map(|method| &self[method].decl.type_parameters))
        });
        let of_method = method.into_iter().flat_map(|method| &self[method].decl.type_parameters);
        of_method.chain(of_classes).find(|parameter| parameter.name == name).copied()
    }

    /// A simple or qualified name.
    pub(super) fn type_in(&self, scope: Option<ClassId>, file: FileId, name: Name) -> Base {
        if name.starts_with(char::is_lowercase) || name.is_empty() {
            match name.as_str() {
                "" => return Base::Unknown,
                "void" => return Base::Void,
                keyword => {
                    if let Some(primitive) = Primitive::named(keyword) {
                        return Base::Primitive(primitive);
                    }
                }
            }
        }
        let Some((first, rest)) = name.split_once('.') else { return self.simple_type(scope, file, name) };
        if first.starts_with(char::is_lowercase) {
            return self.qualified_type(file, &name);
        }
        rest.split('.')
            .fold(self.simple_type(scope, file, first.into()), |outer, part| self.nested_type(outer, part.into()))
    }

    pub(super) fn simple_type(&self, scope: Option<ClassId>, file: FileId, name: Name) -> Base {
        let mut scopes = scope.into_iter().flat_map(|class| self.enclosing(class));
        if let Some(member) = scopes.find_map(|class| self.member_class(class, name)) {
            return Base::Class(member);
        }
        let cache = || self[file].visible_types.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        if let Some((found, reads)) = cache().get(&name) {
            reads.note();
            return *found;
        }
        let (found, reads) = Reads::record(|| self.imported_type(file, name));
        reads.note();
        cache().entry(name).or_insert((found, reads)).0
    }

    pub(super) fn nested_type(&self, outer: Base, name: Name) -> Base {
        match outer {
            Base::Class(class) => match (self.member_class(class, name), self[class].library_supertypes.first()) {
                (Some(member), _) => Base::Class(member),
                (None, Some(supertype)) => Base::Library(format!("{supertype}.{name}").into()),
                (None, None) => Base::Unknown,
            },
            Base::Library(outer) => Base::Library(format!("{outer}.{name}").into()),
            _ => Base::Unknown,
        }
    }

    pub(super) fn member_class(&self, class: ClassId, name: Name) -> Option<ClassId> {
        let mut members = self[class].ancestors.iter().flat_map(|&ancestor| &self[ancestor].nested);
        members.find(|&&member| self[member].decl.name == name).copied()
    }

    /// A name that starts with its package, as in an import.
    pub(super) fn qualified_type(&self, file: FileId, name: &str) -> Base {
        let Some((from, simple)) = name.rsplit_once('.') else {
            return self.in_package(file, Name::default(), name.into()).map_or(Base::Library(name.into()), Base::Class);
        };
        self.type_from(file, from.into(), simple.into()).map_or_else(|| Base::Library(name.into()), Base::Class)
    }

    /// Each file with the files of other modules that it imports from, or shares a package with.
    pub fn used_files(&self) -> impl Iterator<Item = (FileId, FileId)> {
        let files = || (0..self.files.len() as u32).map(FileId);
        let mut by_package: FxHashMap<Name, Vec<FileId>> = FxHashMap::default();
        for file in files().filter(|&file| self[file].source.role != Role::Test) {
            let known = by_package.entry(self[file].package).or_default();
            if known.last().is_none_or(|&last| self[last].source.module != self[file].source.module) {
                known.push(file);
            }
        }
        files().flat_map(move |file| {
            let imports = self[file].imports.iter();
            let class_of = |import: &Import| match import.name.filter(|_| !import.is_static) {
                Some(name) => self.type_from(file, import.from, name),
                None => Type::from(self.qualified_type(file, &import.from)).class(),
            };
            let named = imports.clone().filter_map(class_of).map(|class| self[class].file);
            let packages =
                imports.filter(|import| import.name.is_none()).map(|import| import.from).chain([self[file].package]);
            // A package that a module has itself says nothing of the others that have it too.
            let is_foreign = |others: &&Vec<FileId>| {
                others.iter().all(|&other| self[other].source.module != self[file].source.module)
            };
            let whole = packages.filter_map(|package| by_package.get(&package)).filter(is_foreign).flatten().copied();
            named.chain(whole).map(|used| (file, used)).collect::<Vec<_>>()
        })
    }

    /// The classes that have this binary name, in any module.
    pub fn classes_named(&self, binary_name: &str) -> Vec<ClassId> {
        let (package, name) = binary_name.rsplit_once('.').unwrap_or(("", binary_name));
        let outermost = self.top_level_named(package.into(), name.split('$').next().unwrap_or(name).into());
        let in_their_files = outermost.iter().flat_map(|&class| self[self[class].file].classes.iter().copied());
        in_their_files.filter(|&class| self.binary_name(class) == binary_name).collect()
    }

    fn top_level_named(&self, package: Name, name: Name) -> &[ClassId] {
        Input::of((package, name)).note();
        self.top_level.get(&(package, name)).map_or(&[], SmallVec::as_slice)
    }

    /// A class of the project in a package, or in a class.
    fn type_from(&self, file: FileId, from: Name, name: Name) -> Option<ClassId> {
        self.in_package(file, from, name).or_else(|| {
            let may_be_class = from.rsplit('.').next()?.starts_with(char::is_uppercase);
            let outer = may_be_class.then(|| Type::from(self.qualified_type(file, &from)).class())??;
            self.member_class(outer, name)
        })
    }

    /// Where modules repeat a name, the file's own module comes first, and then the nearest by path.
    fn in_package(&self, file: FileId, package: Name, name: Name) -> Option<ClassId> {
        let here = self[file].source;
        let nearness = |&class: &ClassId| {
            let there = self[self[class].file].source;
            (there.module == here.module, there.path.bytes().zip(here.path.bytes()).take_while(|(a, b)| a == b).count())
        };
        self.top_level_named(package, name).iter().copied().max_by_key(nearness)
    }

    fn imported_type(&self, file: FileId, name: Name) -> Base {
        let imports = &self[file].imports;
        if let Some(import) = imports.iter().find(|import| import.name == Some(name)) {
            let library = || Base::Library(format!("{}.{name}", import.from).into());
            return self.type_from(file, import.from, name).map_or_else(library, Base::Class);
        }
        let wildcards = || imports.iter().filter(|import| import.name.is_none());
        let in_project = self.in_package(file, self[file].package, name);
        if let Some(class) =
            in_project.or_else(|| wildcards().find_map(|import| self.type_from(file, import.from, name)))
        {
            return Base::Class(class);
        }
        let packages = || wildcards().filter(|import| !import.is_static).map(|import| import.from.as_str());
        let mut candidates = packages().chain(["java.lang"]).map(|package| format!("{package}.{name}"));
        let known = candidates.find(|candidate| self.library.knows(candidate));
        // Any package will do for a type that the data does not describe, but one of the JDK's must be a fair guess.
        let guess = || {
            packages()
                .find(|package| !package.starts_with("java."))
                .or(packages().next())
                .unwrap_or(&self[file].package)
        };
        Base::Library(known.unwrap_or_else(|| format!("{}.{name}", guess())).into())
    }
}
