//! Gives tree-sitter a heap of its own. Its trees live for one file, and in the pages of the IR, which stays, they
//! would be scattered over far more memory than the processor's cache holds.

use std::ffi::c_void;

use libmimalloc_sys::{self as mi, mi_theap_t};

thread_local! {
    // SAFETY: neither call has a precondition, and the heap is never destroyed.
    static HEAP: *mut mi_theap_t = unsafe { mi::mi_heap_get_theap(mi::mi_heap_new()) };
}

/// # Safety
///
/// No other thread may use tree-sitter, and it must have allocated nothing yet.
pub unsafe fn install() {
    // SAFETY: each thread allocates from its own heap, and mimalloc frees a block of any heap.
    unsafe { tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free: mi::mi_free })) };
}

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    HEAP.with(|&heap| unsafe { mi::mi_theap_malloc(heap, size) })
}

unsafe extern "C" fn calloc(count: usize, size: usize) -> *mut c_void {
    HEAP.with(|&heap| unsafe { mi::mi_theap_calloc(heap, count, size) })
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    HEAP.with(|&heap| unsafe { mi::mi_theap_realloc(heap, block, size) })
}
