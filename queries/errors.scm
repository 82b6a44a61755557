; Where a file stops being Java.

(ERROR) @unexpected

(MISSING) @missing
