//! The hunt for the smallest input on which a program is wrong.
