//! The `assertgap` executable.

mod parser_heap;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Lowering and interpreting recurse, within stated limits. Only the pages that a thread touches cost memory.
const WORKER_STACK_BYTES: usize = 256 << 20;

fn main() -> std::process::ExitCode {
    // SAFETY: no other thread exists yet, and tree-sitter has allocated nothing.
    unsafe { parser_heap::install() };
    // SAFETY: it takes no pointer. It lifts mimalloc's ban on huge pages, which the user's build would inherit.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_THP_DISABLE, 0_usize, 0_usize, 0_usize, 0_usize)
    };
    if let Err(cause) = rayon::ThreadPoolBuilder::new().stack_size(WORKER_STACK_BYTES).build_global() {
        eprintln!("error: cannot start worker threads: {cause}\nhelp: set RAYON_NUM_THREADS to a smaller number");
        return std::process::ExitCode::from(2);
    }
    assertgap::run()
}
