//! NFF and WMPC of classes.
