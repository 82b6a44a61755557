package jars;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableSortedMultiset;
import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.apache.commons.lang.WordUtils;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Has the JVM verify every class of four libraries, from three eras of javac and from Eclipse's compiler. */
class LinkingTest {
    @Test
    void everyClassVerifies() throws Exception {
        List<String> rejected = new ArrayList<>();
        int linked = 0;
        for (Class<?> member : List.of(ImmutableSortedMultiset.class, ObjectMapper.class, BatchCompiler.class, WordUtils.class)) {
            for (String name : classesBeside(member)) {
                try {
                    // Listing its methods links a class, which verifies it, and runs none of it.
                    Class.forName(name, false, member.getClassLoader()).getDeclaredMethods();
                    linked++;
                } catch (VerifyError | ClassFormatError error) {
                    rejected.add(name + ": " + error.getMessage());
                } catch (NoClassDefFoundError optionalDependency) {
                    assertTrue(optionalDependency.getMessage().contains("org/apache/tools/ant"), name);
                }
            }
        }
        assertEquals(List.of(), rejected);
        assertTrue(linked > 3500, "linked " + linked);
    }

    @Test
    void theLibrariesStillWork(@TempDir Path folder) throws Exception {
        assertEquals(2, ImmutableSortedMultiset.of("b", "a", "b").count("b"));
        assertEquals(Map.of("a", List.of(1, 2)), new ObjectMapper().readValue("{\"a\": [1, 2]}", Map.class));
        assertEquals("Two Words", WordUtils.capitalize("two words"));
        Path source = Files.writeString(folder.resolve("Broken.java"), "class Broken { int size = \"text\"; }");
        StringWriter errors = new StringWriter();
        BatchCompiler.compile(new String[] {"-17", "-proc:none", source.toString()}, new PrintWriter(errors), new PrintWriter(errors), null);
        assertTrue(errors.toString().contains("cannot convert from String to int"), errors.toString());
    }

    private static List<String> classesBeside(Class<?> member) throws Exception {
        try (JarFile jar = new JarFile(new File(member.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
            return jar.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".class") && !name.contains("-"))
                    .map(name -> name.replaceFirst("\\.class$", "").replace('/', '.'))
                    .toList();
        }
    }
}
