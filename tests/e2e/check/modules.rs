//! What a test may run unseen stays within the modules that it depends on.

use crate::support::Scratch;

/// The fields with a gap, when a feature file stands in a module with these dependencies.
fn gaps(dependencies: &str) -> String {
    let project = Scratch::empty();
    project.write("pom.xml", "<project><modules><module>app</module><module>journeys</module></modules></project>");
    project.write("app/pom.xml", "<project><artifactId>lamp-app</artifactId></project>");
    project.write(
        "app/src/main/java/Lamp.java",
        "import org.springframework.web.bind.annotation.*;
        @RestController class Lamp {
            int switches;
            @PostMapping(\"/on\") boolean on() { switches++; return true; }
        }",
    );
    project.write(
        "app/src/test/java/LampTest.java",
        "class LampTest { @org.junit.jupiter.api.Test void on() { Lamp lamp = new Lamp(); assert lamp.on(); } }",
    );
    project.write(
        "bundle/pom.xml",
        "<project><artifactId>bundle</artifactId>
        <dependencies><dependency><artifactId>lamp-app</artifactId></dependency></dependencies></project>",
    );
    project.write("journeys/pom.xml", format!("<project><artifactId>journeys</artifactId>{dependencies}</project>"));
    project.write("journeys/src/test/resources/on.feature", "Scenario: the lamp goes on");
    project.run(&["check", "--format", "line"]).stdout
}

#[test]
fn a_feature_file_hides_gaps_only_in_the_modules_that_it_can_load() {
    assert!(gaps("").contains("Lamp.switches"));
    let dependency = "<dependencies><dependency><artifactId>lamp-app</artifactId></dependency></dependencies>";
    assert!(!gaps(dependency).contains("Lamp.switches"));
}

#[test]
fn a_dependency_is_read_as_maven_reads_it() {
    let on =
        |name: &str| format!("<dependencies><dependency><artifactId>{name}</artifactId></dependency></dependencies>");
    let product = |name: &str| format!("<properties><product>{name}</product></properties>");
    let in_profile = |text: &str| format!("<profiles><profile>{text}</profile></profiles>");
    for (pom, depends) in [
        (product("lamp") + &on("${product}-app"), true),
        (product("desk") + &on("${product}-app"), false),
        (product("desk") + &in_profile(&product("lamp")) + &on("${product}-app"), true),
        (on("${set.elsewhere}-app"), true),
        (on("${set.elsewhere}-api"), false),
        (on("<![CDATA[lamp]]>&#45;app"), true),
        (in_profile(&on("lamp-app")), true),
        (on("bundle"), true),
        ("<parent><artifactId>bundle</artifactId></parent>".to_owned(), true),
        (format!("<!-- {} -->", on("lamp-app")), false),
        (format!("<dependencyManagement>{}</dependencyManagement>", on("lamp-app")), false),
    ] {
        assert_eq!(gaps(&pom).contains("Lamp.switches"), !depends, "{pom}");
    }
}
