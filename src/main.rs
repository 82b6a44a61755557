//! The `assertgap` executable.

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Lowering and interpreting recurse, within stated limits. Only the pages that a thread touches cost memory.
const WORKER_STACK_BYTES: usize = 256 << 20;

fn main() -> std::process::ExitCode {
    use libmimalloc_sys::{mi_calloc as calloc, mi_free as free, mi_malloc as malloc, mi_realloc as realloc};
    // SAFETY: no other thread exists yet, and tree-sitter has allocated nothing that it could free with the wrong function.
    unsafe { tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free })) };
    if let Err(cause) = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES).build_global() {
        eprintln!("error: cannot start worker threads: {cause}\nhelp: set RAYON_NUM_THREADS to a smaller number");
        return std::process::ExitCode::from(2);
    }
    assertgap::run()
}
