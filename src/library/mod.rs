//! What test frameworks, assertion libraries and the JDK do, as data files that users can extend.
