//! A recorded search, as a log or as a page.
