package assertgap.agent.probe;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds expressions for the objects that may hold a written field, or show it. */
final class Subjects {
    private static final int ELEMENTS_TRIED = 3;

    private final Scope scope;
    private final String owner;
    private final List<Term> found = new ArrayList<>();
    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

    private Subjects(Scope scope, String owner) {
        this.scope = scope;
        this.owner = owner.replace('$', '.');
    }

    /** Best first: instances of the field's class, nearest first, and then whatever else the call's statement names. */
    static List<Term> find(Scope scope, String owner) {
        Subjects subjects = new Subjects(scope, owner);
        scope.all.forEach(subjects::addIfOwner);
        scope.results.forEach(subjects::addIfOwner);
        scope.all.forEach(subjects::addParts);
        scope.results.forEach(subjects::addParts);
        Verifications.captured(scope).forEach(subjects::addIfOwner);
        subjects.found.sort(Comparator.comparing(term -> scope.older.contains(term.value)));
        for (Term term : scope.mentioned) {
            if (term.value != null && !Literals.isPlain(term.value) && !Verifications.isStandIn(term.value)) {
                subjects.found.add(term);
            }
        }
        subjects.addOwnerItself();
        return new ArrayList<>(new LinkedHashSet<>(subjects.found));
    }

    /** For its static observers. A nested class may be named with dots. */
    private void addOwnerItself() {
        for (String name = owner; name.contains("."); name = name.replaceFirst("\\.(?=[^.]*$)", "\\$")) {
            try {
                Class<?> type = Class.forName(name, false, scope.testClass.getClassLoader());
                if (scope.spell(type) != null) {
                    found.add(scope.typeTerm(type));
                }
                return;
            } catch (ClassNotFoundException nested) {
                // The next name has one dot fewer.
            }
        }
    }

    private void addIfOwner(Term term) {
        if (term.value != null && isOwner(term.value.getClass()) && !Verifications.isStandIn(term.value)) {
            // A second name for the object may have a more telling static type.
            if (seen.add(term.value) || scope.all.contains(term)) {
                found.add(term);
            }
        }
    }

    private boolean isOwner(Class<?> type) {
        return type != null && (type.getName().replace('$', '.').equals(owner) || isOwner(type.getSuperclass()));
    }

    /** Goes one step, through the getters that have a field of their name and so are unlikely to do anything. */
    private void addParts(Term whole) {
        if (whole.value == null || Literals.isPlain(whole.value) || Verifications.isStandIn(whole.value)) {
            return;
        }
        addElements(whole);
        for (Class<?> type = whole.value.getClass(); type.getClassLoader() != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                String name = field.getName();
                String getter = "get" + Character.toUpperCase(name.charAt(0)) + name.substring(1);
                // A record's accessor has the field's bare name, but so has an iterator's `next`.
                boolean isFinal = Modifier.isFinal(field.getModifiers());
                for (String observer : isFinal ? new String[] {getter, name} : new String[] {getter}) {
                    for (Term part : Observers.apply(scope, whole, observer + "()")) {
                        addIfOwner(part);
                        addElements(part);
                    }
                }
            }
        }
    }

    /** Where the static type of the elements is not known, the compiler is left to judge their own. */
    private void addElements(Term list) {
        boolean isPlainList = list.value instanceof List && list.value.getClass().getClassLoader() == null;
        if (!isPlainList || !List.class.isAssignableFrom(list.type)) {
            return;
        }
        Object[] elements = Observers.elements(list.value);
        for (int index = 0; elements != null && index < Math.min(elements.length, ELEMENTS_TRIED); index++) {
            if (elements[index] != null) {
                Class<?> type = list.element != null ? list.element : elements[index].getClass();
                addIfOwner(list.then(".get(" + index + ")", elements[index], type));
            }
        }
    }
}
