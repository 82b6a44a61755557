//! What `fix` did, as JSON.

use serde_json::{Value, json};

use super::patch;
use crate::fix::{CAVEAT, Fix, Plan, Problem, Unfixed};

pub fn render(plan: &Plan, is_applied: bool) -> String {
    let report = json!({
        "version": 1,
        "applied": is_applied,
        "caveat": CAVEAT,
        "fixes": plan.fixes.iter().map(fix).collect::<Value>(),
        "unfixed": plan.unfixed.iter().map(unfixed).collect::<Value>(),
        "patch": String::from_utf8_lossy(&patch::render(&plan.rewrites)),
    });
    format!("{report:#}\n")
}

fn fix(fix: &Fix) -> Value {
    json!({"finding": finding(&fix.problem), "test": fix.test, "path": fix.path, "line": fix.line, "code": fix.code})
}

fn unfixed(unfixed: &Unfixed) -> Value {
    json!({"finding": finding(&unfixed.problem), "reason": unfixed.reason})
}

fn finding(problem: &Problem) -> Value {
    let member = Some(&problem.member).filter(|member| !member.is_empty());
    let Problem { rule, test, path, line, fault, .. } = problem;
    json!({"rule": rule, "test": test, "member": member, "path": path, "line": line, "fault": fault})
}
