//! Runs each lesson of `examples/`. They assert what they claim.

macro_rules! lessons {
    ($($name:ident: $path:literal,)*) => {$(
        #[path = $path]
        mod $name;

        #[test]
        fn $name() {
            $name::main().unwrap();
        }
    )*};
}

lessons! {
    sum: "../examples/1_sum.rs",
    pick: "../examples/2_pick.rs",
    trominoes: "../examples/3_trominoes.rs",
    queens: "../examples/4_queens.rs",
    tour: "../examples/5_tour.rs",
}
