//! Builds the program: lowers every file, numbers its declarations, and links each class to its supertypes.

use rayon::prelude::*;

use super::*;
use crate::error::Result;
use crate::syntax::{UNREADABLE, Unit, Units};

/// Real hierarchies have a few dozen types. The limit keeps a generated chain of thousands from taking square time.
const MAX_ANCESTORS: usize = 256;

impl<'p> Program<'p> {
    pub fn new(project: &'p Project) -> Result<Self> {
        Self::from_units(project, &Units::open(project))
    }

    pub fn from_units(project: &'p Project, units: &Units) -> Result<Self> {
        let (library, units) = rayon::join(|| Library::new(&project.settings), || units.of(project));
        let mut program = Self {
            project,
            library: library?,
            skipped: Vec::new(),
            files: Vec::new(),
            classes: Vec::new(),
            fields: Vec::new(),
            methods: Vec::with_capacity(units.iter().flatten().map(|unit| unit.methods.len()).sum()),
            top_level: FxHashMap::default(),
            unreadable: FxHashSet::default(),
            assigned_from_outside: FxHashSet::default(),
        };
        for (source, unit) in project.sources.iter().zip(units) {
            match unit {
                Ok(unit) => program.add(source, unit),
                Err(reason) => program.skipped.push(Skipped { path: source.path.clone(), reason }),
            }
        }
        let stem = |skipped: &Skipped| skipped.path.rsplit('/').next()?.strip_suffix(".java").map(Name::from);
        program.unreadable.extend(program.skipped.iter().chain(&project.skipped).filter_map(stem));
        // A supertype may be a member that an outer class inherits, which only the first round makes visible.
        program.link_supertypes();
        program.link_supertypes();
        for class in program.class_ids() {
            for ancestor in program[class].ancestors.clone() {
                program.classes[ancestor.index()].descendants.push(class);
            }
        }
        Ok(program)
    }

    fn add(&mut self, source: &'p Source, unit: Unit) {
        let (file, input) = (FileId(self.files.len() as u32), Input::of(source.path.as_str()));
        let sizes = [unit.classes.len(), unit.fields.len(), unit.methods.len()].map(|size| size as u32);
        self.assigned_from_outside.extend(unit.assigns_outside);
        if let Some(error) = unit.error {
            let reason = format!("{error}; only the methods with errors are left out");
            self.skipped.push(Skipped { path: source.path.clone(), reason });
            self.unreadable.insert(UNREADABLE.into());
        }
        let (first_class, first_method) = (self.classes.len() as u32, self.methods.len() as u32);
        for decl in unit.classes {
            let (id, outer) =
                (ClassId(self.classes.len() as u32), decl.outer.map(|outer| ClassId(first_class + outer)));
            match outer {
                Some(outer) => self.classes[outer.index()].nested.push(id),
                None => self.top_level.entry((unit.package, decl.name)).or_default().push(id),
            }
            self.classes.push(Class::new(id, decl, file, source.role, outer, input));
        }
        for decl in unit.fields {
            let (class, initializer) =
                (ClassId(first_class + decl.class), decl.initializer.map(|at| MethodId(first_method + at)));
            self.classes[class.index()].fields.push(FieldId(self.fields.len() as u32));
            self.fields.push(Field { decl, class, initializer, ty: Memo::default(), input });
        }
        for decl in unit.methods {
            let (id, class) = (MethodId(self.methods.len() as u32), ClassId(first_class + decl.class));
            self.classes[class.index()].methods.push(id);
            self.classes[class.index()].methods_by_name.entry(decl.name).or_default().push(id);
            self.methods.push(Method { decl, class, signature: Memo::default(), resolved: Memo::default(), input });
        }
        self.files.push(File {
            source,
            package: unit.package,
            imports: unit.imports,
            classes: (first_class..self.classes.len() as u32).map(ClassId).collect(),
            input,
            first_method,
            sizes,
            line_starts: OnceLock::new(),
            visible_types: Mutex::default(),
        });
    }

    fn link_supertypes(&mut self) {
        let classes: Vec<ClassId> = self.class_ids().collect();
        let direct: Vec<Vec<Base>> = classes.par_iter().map(|&class| self.direct_supertypes(class)).collect();
        let linked: Vec<_> = classes.par_iter().map(|&class| self.all_supertypes(class, &direct)).collect();
        for (class, supertypes) in self.classes.iter_mut().zip(linked) {
            (class.ancestors, class.library_supertypes) = supertypes;
        }
    }

    fn direct_supertypes(&self, class: ClassId) -> Vec<Base> {
        let written = self[class].decl.supertypes.iter();
        written.map(|supertype| self.type_in(self[class].outer, self[class].file, supertype.name)).collect()
    }

    fn all_supertypes(&self, class: ClassId, direct: &[Vec<Base>]) -> (Vec<ClassId>, Vec<Name>) {
        let (mut ancestors, mut library, mut next) = (vec![class], Vec::new(), 0);
        while let Some(&ancestor) = ancestors.get(next).filter(|_| next < MAX_ANCESTORS) {
            for &supertype in &direct[ancestor.index()] {
                match supertype {
                    Base::Class(parent) if !ancestors.contains(&parent) => ancestors.push(parent),
                    Base::Library(name) if !library.contains(&name) => library.push(name),
                    _ => {}
                }
            }
            next += 1;
        }
        ancestors[1..].sort_by_key(|&ancestor| self[ancestor].is_interface());
        (ancestors, library)
    }

    /// The class or method that a file's IR refers to by its own numbering.
    pub fn class_at(&self, file: FileId, index: u32) -> ClassId {
        self[file].classes[index as usize]
    }

    pub fn method_at(&self, file: FileId, index: u32) -> MethodId {
        MethodId(self[file].first_method + index)
    }
}

impl Class {
    fn new(id: ClassId, decl: ClassDecl, file: FileId, role: Role, outer: Option<ClassId>, input: Input) -> Self {
        Self {
            decl,
            file,
            role,
            outer,
            nested: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            ancestors: vec![id],
            library_supertypes: Vec::new(),
            descendants: Vec::new(),
            methods_by_name: FxHashMap::default(),
            marks: Memo::default(),
            input,
        }
    }
}
