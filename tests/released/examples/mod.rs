//! Frozen copies of the released examples. They assert what they claim.

macro_rules! examples {
    ($($name:ident: $path:literal,)*) => {$(
        #[path = $path]
        mod $name;

        #[test]
        fn $name() {
            $name::main().unwrap();
        }
    )*};
}

examples! {
    sum: "1_sum.rs",
    pick: "2_pick.rs",
    trominoes: "3_trominoes.rs",
    queens: "4_queens.rs",
    tour: "5_tour.rs",
}
