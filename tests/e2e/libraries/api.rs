//! The real types and methods of the jars in `jars.txt`, and of the JDK.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::LazyLock;

use crate::jars;
use crate::support::Run;

pub static API: LazyLock<Api> = LazyLock::new(Api::read);

#[derive(Default)]
pub struct Api {
    /// By name. Two releases of a type count as one.
    pub types: BTreeMap<&'static str, Type>,
}

#[derive(Default)]
pub struct Type {
    pub is_annotation: bool,
    pub annotations: Vec<&'static str>,
    supertypes: Vec<&'static str>,
    pub methods: Vec<Method>,
}

pub struct Method {
    pub name: &'static str,
    pub parameters: Vec<&'static str>,
    pub result: &'static str,
    pub annotations: Vec<&'static str>,
    /// Those among `public`, `abstract` and `static`.
    pub modifiers: &'static str,
}

impl Api {
    fn read() -> Self {
        let (jars, classes) = (jars::fetch("copy", &pom()), tempfile::tempdir().unwrap());
        let class_path = jars::compile(&["tests/e2e/libraries"], &jars, classes.path());
        let run = Run::of(
            Command::new(jars::newest_java())
                .args(["-XX:TieredStopAtLevel=1", "-cp"])
                .arg(class_path)
                .arg("Api")
                .arg(jars),
        );
        assert_eq!(run.status, 0, "{}", run.stderr);
        let (mut api, mut owner) = (Self::default(), "");
        for line in run.stdout.leak().lines() {
            let [kind, name, types, annotations, result] = line.split('\t').collect::<Vec<_>>()[..] else {
                panic!("{line}")
            };
            let (types, annotations) = (types.split_terminator(' '), annotations.split_terminator(' '));
            if matches!(kind, "type" | "annotation") {
                owner = name;
                let ty = api.types.entry(name).or_default();
                ty.is_annotation = kind == "annotation";
                ty.supertypes.extend(types);
                ty.annotations.extend(annotations);
            } else {
                let (parameters, annotations) = (types.collect(), annotations.collect());
                let method = Method { name, parameters, result, annotations, modifiers: kind };
                api.types.entry(owner).or_default().methods.push(method);
            }
        }
        api
    }

    pub fn named(&self, pattern: &str) -> Vec<&'static str> {
        let start = pattern.split('*').next().unwrap();
        let near = self.types.range::<str, _>((std::ops::Bound::Included(start), std::ops::Bound::Unbounded));
        near.map(|(&name, _)| name)
            .take_while(|name| name.starts_with(start))
            .filter(|name| matches(pattern, name))
            .collect()
    }

    /// Some types, and all that they lead to.
    pub fn closure(&self, start: &[&'static str], next: impl Fn(&Type) -> Vec<&'static str>) -> BTreeSet<&'static str> {
        let (mut found, mut pending) = (BTreeSet::new(), start.to_vec());
        while let Some(name) = pending.pop() {
            if found.insert(name) {
                pending.extend(self.types.get(name).map(&next).unwrap_or_default());
            }
        }
        found
    }

    pub fn with_supertypes(&self, types: &[&'static str]) -> BTreeSet<&'static str> {
        self.closure(types, |ty| ty.supertypes.clone())
    }

    /// Those that the types declare or inherit, each with the type that declares it.
    pub fn methods(&self, types: &[&'static str]) -> Vec<(&'static str, &Method)> {
        let declared =
            |name| self.types.get(name).into_iter().flat_map(move |ty| ty.methods.iter().map(move |it| (name, it)));
        self.with_supertypes(types).into_iter().flat_map(declared).collect()
    }

    /// Whether a method takes a lambda, or several.
    pub fn takes_code(&self, method: &Method) -> bool {
        let is_functional = |name: &'static str| {
            let abstracts =
                self.methods(&[name]).into_iter().filter(|(_, method)| method.modifiers.contains("abstract"));
            let names: BTreeSet<&str> = abstracts.map(|(_, method)| method.name).collect();
            names.len() == 1 && !["java.lang.Iterable", "java.lang.Comparable"].contains(&name)
        };
        method.parameters.iter().any(|parameter| is_functional(parameter.trim_end_matches("[]")))
    }
}

/// `*` stands for any text.
pub fn matches(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    text.strip_prefix(start)
        .is_some_and(|text| (0..=text.len()).any(|at| text.get(at..).is_some_and(|it| matches(rest, it))))
}

fn pom() -> String {
    let item = |line: &str| match line.split(':').collect::<Vec<_>>()[..] {
        [group, artifact, version] if !line.starts_with('#') => Some(format!(
            "<artifactItem><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>{version}</version></artifactItem>"
        )),
        _ => None,
    };
    let items: String = include_str!("jars.txt").lines().filter_map(item).collect();
    format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>corpus</groupId><artifactId>api</artifactId><version>1</version>
        <build><plugins><plugin><artifactId>maven-dependency-plugin</artifactId><configuration>
        <prependGroupId>true</prependGroupId><artifactItems>{items}</artifactItems></configuration></plugin></plugins></build></project>"
    )
}
