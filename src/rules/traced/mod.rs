//! Lays a trace over the facts that source analysis found.
