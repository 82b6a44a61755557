//! What generated programs are made of. Each draws a few features, so that those meet each other often.
//!
//! A template's holes are `#i` for an int, `#c` for a condition, `#b` for a box, `#f` for an int field, `#k` for a
//! small number, `#m` for a method, `#v` for a name that is new in each template, and `#S` for lines of statements.
//! Expressions change nothing, and each write has a line to itself, as a trace knows no columns.

pub struct Feature {
    pub members: &'static str,
    pub statements: &'static [&'static str],
    pub ints: &'static [&'static str],
    pub conditions: &'static [&'static str],
    pub boxes: &'static [&'static str],
    /// Statements of a test, on its boxes `x` and `y`, which are written `#b`.
    pub actions: &'static [&'static str],
    /// Ints, booleans and strings that a test may assert on.
    pub observations: &'static [&'static str],
}

const NOTHING: Feature =
    Feature { members: "", statements: &[], ints: &[], conditions: &[], boxes: &[], actions: &[], observations: &[] };

pub const BASE: Feature = Feature {
    members: "int a, b = 1, c;\nint getA() { return a; }\nint getB() { return b; }\nint getC() { return c; }",
    statements: &["#f = #i;", "#f += #i;", "#f++;", "#b.#f = #i;", "if (#c) {\n#S\n}", "#b.#m(#i, #b);"],
    ints: &["#k", "n", "#f", "#b.#f", "(#i + #i)"],
    conditions: &["#i > #i", "#f == #k"],
    boxes: &["this", "other"],
    actions: &["#b.#m(#k, #b);"],
    observations: &["#b.getA()", "#b.getB()", "#b.getC()", "#b.getA() > #k", "#b.#m(#k, #b)"],
};

pub const FEATURES: [Feature; 16] = [
    // Aliases
    Feature {
        members: "Box next = this;\nBox getNext() { return next; }",
        statements: &["next = #b;", "next = new Box();", "Box #v = #b;\n#v.#f = #i;", "next.next = #b;"],
        conditions: &["#b == #b"],
        boxes: &["next", "(#c ? #b : #b)", "other.next"],
        actions: &["#b.getNext().#m(#k, #b);"],
        observations: &["#b.getNext().getA()", "#b.getNext() == #b"],
        ..NOTHING
    },
    // Branches
    Feature {
        members: "boolean flag;\nboolean isFlag() { return flag; }",
        statements: &[
            "flag = #c;",
            "flag = !flag;",
            "if (#c) {\n#S\n} else {\n#S\n}",
            "if (#c) {\nreturn #i;\n}",
            "switch (#i) {\ncase 0:\n#S\ncase 1:\n#S\nbreak;\ndefault:\n#S\n}",
        ],
        ints: &["(#c ? #i : #i)", "switch (#i) { case 1 -> #k; default -> #f; }"],
        conditions: &["flag", "!#b.flag", "(#c && #c)", "(#c || #c)"],
        observations: &["#b.isFlag()"],
        ..NOTHING
    },
    // Loops
    Feature {
        statements: &[
            "for (int #v = 0; #v < Math.min(#i, 4); #v++) {\n#S\n}",
            "for (int #v = 0; #v < 3; #v++) {\nif (#c) {\nbreak;\n}\n#S\n}",
            "int #v = 0;\ndo {\nif (#c) {\ncontinue;\n}\n#S\n} while (++#v < 2);",
            "for (int #v = 0; #v < 150; #v++) {\n#f += #v % 2;\n}",
            "for (int #v = 0; #v < 3; #v++) {\na = b;\nb = c;\n}",
        ],
        actions: &["for (int i = 0; i < #k; i++) { #b.#m(i, #b); }"],
        ..NOTHING
    },
    // Exceptions
    Feature {
        statements: &[
            "if (#c) {\nthrow new IllegalStateException();\n}",
            "try {\n#S\n} catch (RuntimeException #v) {\n#S\n}",
            "try {\n#S\n} finally {\n#S\n}",
            "try (AutoCloseable #v = () -> {\n#f++;\n}) {\n#S\n} catch (Exception #v_) {\n#S\n}",
            "int #v = 6 / #i;",
            "Objects.checkIndex(#i, 3);",
        ],
        ints: &["(12 % #f)"],
        ..NOTHING
    },
    // Nulls, casts, unboxing and locks
    Feature {
        members: "Integer boxed;\nObject thing;\nboolean hasBoxed() { return boxed != null; }\nboolean hasThing() { return thing != null; }",
        statements: &[
            "boxed = #i;",
            "thing = #b;",
            "thing = \"text\";",
            "thing = null;",
            "int #v = boxed;",
            "Box #v = (Box) thing;",
            "synchronized (thing) {\n#S\n}",
            "if (thing instanceof Box #v) {\n#v.#f = #i;\n}",
        ],
        ints: &["(boxed + 0)"],
        conditions: &["boxed == null", "thing instanceof String"],
        observations: &["#b.hasBoxed()", "#b.hasThing()"],
        ..NOTHING
    },
    // Lambdas and inner classes
    Feature {
        members: "Runnable hook = () -> {};\nIntSupplier source = () -> 0;\nint read() { return source.getAsInt(); }\nRunnable getHook() { return hook; }",
        statements: &[
            "hook = () -> {\n#f += #k;\n};",
            "hook = new Runnable() {\npublic void run() {\nother.#f++;\n}\n};",
            "source = #b::getB;",
            "source = () -> #f + n;",
            "hook.run();",
            "IntConsumer #v = #v_ -> {\n#f = #v_;\n};\n#v.accept(#i);",
        ],
        ints: &["source.getAsInt()"],
        actions: &["#b.getHook().run();"],
        observations: &["#b.read()"],
        ..NOTHING
    },
    // Arrays
    Feature {
        members: "int[] cells = new int[3];\nint cell(int at) { return cells[at]; }\nint[] getCells() { return cells; }",
        statements: &[
            "cells[#i & 1] = #i;",
            "cells[#f]++;",
            "cells = other.cells;",
            "cells = cells.clone();",
            "int[] #v = #b.cells;\n#v[2] = #i;",
            "Arrays.fill(cells, #i);",
            "System.arraycopy(other.cells, 0, cells, 1, 2);",
            "Arrays.sort(cells);",
        ],
        ints: &["cells[#i & 1]", "Arrays.stream(cells).sum()"],
        observations: &["#b.cell(0)", "#b.cell(1)", "#b.getCells()[2]", "Arrays.toString(#b.getCells())"],
        ..NOTHING
    },
    // Lists
    Feature {
        members: "List<Integer> items = new ArrayList<>(List.of(2));\nList<Integer> getItems() { return Collections.unmodifiableList(items); }",
        statements: &[
            "items.add(#i);",
            "items.add(0, #i);",
            "items.clear();",
            "items.set(0, #i);",
            "items.remove(Integer.valueOf(#i));",
            "items = other.items;",
            "items.removeIf(#v -> #v > #f);",
            "items.subList(0, 1).clear();",
            "Collections.reverse(items);",
            "for (int #v : new ArrayList<>(items.subList(0, Math.min(3, items.size())))) {\n#f += #v;\n}",
            "items.forEach(#v -> {\n#f += #v;\n});",
        ],
        ints: &["items.size()", "(items.get(0) + 0)", "items.indexOf(#i)"],
        conditions: &["items.isEmpty()", "items.contains(#i)"],
        observations: &[
            "#b.getItems().size()",
            "#b.getItems().get(0)",
            "#b.getItems().toString()",
            "#b.getItems().contains(#k)",
        ],
        ..NOTHING
    },
    // Maps
    Feature {
        members: "Map<Integer, Integer> table = new HashMap<>();\nint at(int key) { return table.getOrDefault(key, -1); }\nSet<Integer> keys() { return table.keySet(); }",
        statements: &[
            "table.put(#i, #i);",
            "table.remove(#i);",
            "table.merge(#i, 1, Integer::sum);",
            "table.computeIfAbsent(#i, #v -> #f);",
            "table.putAll(other.table);",
            "table.keySet().remove(#i);",
            "for (var #v : table.entrySet()) {\n#v.setValue(#f);\n}",
        ],
        ints: &["at(#i)", "table.size()"],
        conditions: &["table.containsKey(#i)"],
        observations: &["#b.at(#k)", "#b.keys().size()", "#b.keys().contains(#k)"],
        ..NOTHING
    },
    // Queues and atomics
    Feature {
        members: "Deque<Integer> queue = new ArrayDeque<>();\nAtomicInteger count = new AtomicInteger();\nint head() { return queue.element(); }\nint getCount() { return count.get(); }",
        statements: &[
            "queue.push(#i);",
            "queue.offer(#i);",
            "queue.poll();",
            "count.addAndGet(#i);",
            "count.compareAndSet(#i, #i);",
        ],
        ints: &["count.get()", "queue.size()"],
        conditions: &["queue.peek() == null"],
        observations: &["#b.head()", "#b.getCount()"],
        ..NOTHING
    },
    // Text
    Feature {
        members: "String name = \"\";\nStringBuilder log = new StringBuilder();\nString getName() { return name; }\nString getLog() { return log.toString(); }\n@Override public String toString() { return \"box\" + b; }",
        statements: &[
            "name = \"n\" + #i;",
            "name = \"\" + #b;",
            "name = String.format(\"%s-%d\", #b, #i);",
            "log.append(#i);",
            "log.append(#b);",
            "log.setLength(0);",
            "char #v = name.charAt(1);",
        ],
        ints: &["name.length()", "log.length()"],
        conditions: &["name.isEmpty()", "name.equals(other.name)"],
        observations: &["#b.getName()", "#b.getLog()", "String.valueOf(#b)", "List.of(#b).toString()"],
        ..NOTHING
    },
    // Libraries that call equals and hashCode
    Feature {
        members: "Set<Box> seen = new HashSet<>();\nint seen() { return seen.size(); }\n@Override public boolean equals(Object that) { return that instanceof Box box && box.a == a; }\n@Override public int hashCode() { return a; }",
        statements: &["seen.add(#b);", "seen.remove(#b);"],
        conditions: &["seen.contains(#b)", "Objects.equals(#b, #b)", "List.of(other).contains(#b)"],
        observations: &[
            "#b.seen()",
            "new HashSet<>(List.of(x, y)).size()",
            "x.equals(y)",
            "Objects.hash(#b)",
            "Stream.of(x, y).distinct().count() == 1",
        ],
        ..NOTHING
    },
    // Libraries that call compareTo
    Feature {
        members: "TreeSet<Box> ranks = new TreeSet<>();\nint ranks() { return ranks.size(); }",
        statements: &["ranks.add(#b);", "ranks.pollFirst();"],
        boxes: &["Collections.max(List.of(this, other))"],
        observations: &[
            "#b.ranks()",
            "Collections.min(List.of(x, y)) == y",
            "Stream.of(x, y).sorted().findFirst().get() == x",
            "new PriorityQueue<>(List.of(x, y)).peek() == x",
        ],
        ..NOTHING
    },
    // Streams and optionals
    Feature {
        statements: &[
            "Optional.of(#b).filter(#v -> #v.#f > #k).ifPresent(#v -> {\n#v.#f = #k;\n});",
            "Stream.of(this, other).forEach(#v -> {\n#v.#f += n;\n});",
            "Optional.of(#i).filter(#v -> #v > 0).orElseThrow();",
        ],
        ints: &["Stream.of(this, other).mapToInt(Box::getC).sum()", "(Optional.of(#b).map(Box::getA).orElse(0) + 0)"],
        conditions: &["Stream.of(this, other).anyMatch(#v -> #v.#f > #k)"],
        observations: &[
            "Stream.of(x, y).filter(box -> box.getB() > #k).count() > 0",
            "Stream.of(x, y).max(Comparator.comparing(Box::getC)).get() == y",
        ],
        ..NOTHING
    },
    // Statics, which a fixture resets
    Feature {
        members: "static int total;\nstatic int getTotal() { return total; }",
        statements: &["total += #i;", "total = #i;"],
        ints: &["total"],
        observations: &["Box.getTotal()"],
        ..NOTHING
    },
    // Overrides, setters and records
    Feature {
        members: "record Pair(Box box, int size) {}\nPair pair = new Pair(this, 0);\nPair getPair() { return pair; }\nint weight() { return a; }\nvoid setC(int c) {\nthis.c = c;\n}\nstatic Box heavy() { return new Box() { @Override int weight() { return c; } }; }",
        statements: &["pair = new Pair(#b, #i);", "pair = new Pair(heavy(), #i);", "#b.setC(#i);"],
        ints: &["#b.weight()", "pair.size()"],
        boxes: &["pair.box()"],
        actions: &["#b.setC(#k);"],
        observations: &["#b.getPair().size()", "#b.getPair().box().weight()"],
        ..NOTHING
    },
];
