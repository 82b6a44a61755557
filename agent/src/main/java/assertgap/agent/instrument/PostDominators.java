package assertgap.agent.instrument;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Immediate post-dominators, by the iterative algorithm of Cooper, Harvey and Kennedy. Nodes are numbers. */
final class PostDominators {
    private static final int NONE = -1;

    /** The node after all others. */
    final int exit;
    private final List<List<Integer>> successors;
    private final List<List<Integer>> predecessors = new ArrayList<>();
    private final int[] immediate;
    /** Each node's place in a post-order of the reversed graph. */
    private final int[] rank;
    private final List<Integer> order = new ArrayList<>();

    /** A node with no way out, as in an endless loop, is given an edge to the exit. */
    PostDominators(List<List<Integer>> successors) {
        this.successors = successors;
        exit = successors.size();
        immediate = new int[exit + 1];
        rank = new int[exit + 1];
        Arrays.fill(immediate, NONE);
        Arrays.fill(rank, NONE);
        for (int node = 0; node <= exit; node++) {
            predecessors.add(new ArrayList<>(2));
        }
        for (int node = 0; node < exit; node++) {
            for (int successor : successors.get(node)) {
                predecessors.get(successor).add(node);
            }
        }
        number();
        solve();
    }

    int of(int node) {
        return immediate[node];
    }

    /** The nearest node that every path from either of them passes. */
    int common(int first, int second) {
        int a = first;
        int b = second;
        while (a != b) {
            if (rank[a] < rank[b]) {
                a = immediate[a];
            } else {
                b = immediate[b];
            }
        }
        return a;
    }

    private void number() {
        for (int node = 0; node < exit; node++) {
            if (successors.get(node).isEmpty()) {
                leadToExit(node);
            }
        }
        for (int node = exit - 1; node >= 0; node--) {
            if (rank[node] == NONE) {
                leadToExit(node);
            }
        }
        rank[exit] = order.size();
    }

    private void leadToExit(int root) {
        successors.get(root).add(exit);
        Deque<int[]> path = new ArrayDeque<>();
        path.push(new int[] {root, 0});
        rank[root] = 0;
        while (!path.isEmpty()) {
            int[] top = path.peek();
            List<Integer> before = predecessors.get(top[0]);
            if (top[1] == before.size()) {
                rank[top[0]] = order.size();
                order.add(path.pop()[0]);
            } else if (rank[before.get(top[1]++)] == NONE) {
                int next = before.get(top[1] - 1);
                rank[next] = 0;
                path.push(new int[] {next, 0});
            }
        }
    }

    private void solve() {
        immediate[exit] = exit;
        for (boolean changed = true; changed; ) {
            changed = false;
            for (int i = order.size() - 1; i >= 0; i--) {
                int node = order.get(i);
                int nearest = NONE;
                for (int successor : successors.get(node)) {
                    if (immediate[successor] != NONE) {
                        nearest = nearest == NONE ? successor : common(nearest, successor);
                    }
                }
                changed |= immediate[node] != nearest;
                immediate[node] = nearest;
            }
        }
    }
}
