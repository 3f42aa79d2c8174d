/// What starting a Java file depends on.
#[derive(Debug, Default, PartialEq)]
pub(super) struct JavaClasses {
    /// With its closing dot, or empty.
    pub package: String,
    pub public: Option<String>,
    pub with_main: Option<String>,
}

impl JavaClasses {
    pub fn read(mut rest: &str) -> Self {
        let is_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
        let (mut classes, mut depth) = (Self::default(), 0);
        let (mut previous, mut class, mut is_public) = ("", None, false);
        while let Some(first) = rest.chars().next() {
            let until = |end: &str| rest[2..].find(end).map_or(rest.len(), |at| 2 + at + end.len());
            let length = match first {
                '/' if rest.starts_with("//") => until("\n"),
                '/' if rest.starts_with("/*") => until("*/"),
                '"' | '\'' => {
                    let mut is_escaped = false;
                    let closes = |c| {
                        !std::mem::replace(&mut is_escaped, false) && {
                            is_escaped = c == '\\';
                            c == first
                        }
                    };
                    rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
                }
                _ if is_name(first) => rest.find(|c| !is_name(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let token;
            (token, rest) = rest.split_at(length);
            match (previous, token) {
                _ if first.is_whitespace() || first == '/' => continue,
                (_, "{") => (depth, is_public) = (depth + 1, false),
                (_, "}") => depth -= 1,
                (_, "public") if depth == 0 => is_public = true,
                ("package", _) => classes.package = format!("{token}."),
                ("class" | "enum" | "interface" | "record", _) if depth == 0 && is_name(first) => {
                    class = Some(token.to_string());
                    classes.public = classes.public.or(class.clone().filter(|_| is_public));
                }
                ("void", "main") if depth == 1 => classes.with_main = class.clone(),
                _ => {}
            }
            previous = token;
        }
        classes
    }
}

#[cfg(test)]
mod tests {
    use super::JavaClasses;
    use crate::families::checks::mutated;
    use crate::search::Random;

    #[test]
    fn comments_strings_and_inner_classes_do_not_mislead() {
        let classes = JavaClasses::read(
            r#"package a.b; // public class No {
            public final class Outer { char c = '{'; String s = "\"{"; public class Inner {} }
            /* class Nor */ class Start { public static void main(String[] a) {} }"#,
        );
        let (public, with_main) = (Some("Outer".into()), Some("Start".into()));
        assert_eq!(classes, JavaClasses { package: "a.b.".into(), public, with_main });
    }

    #[test]
    fn main_may_be_in_any_kind_of_class() {
        for kind in ["class", "enum", "interface", "record"] {
            let classes = JavaClasses::read(&format!("public {kind} A {{ static void main() }}"));
            assert_eq!([classes.public, classes.with_main], [Some("A".into()), Some("A".into())]);
        }
    }

    #[test]
    fn a_damaged_file_never_names_a_class_outside_the_folder() {
        let good = r#"/* a */ public class A { char c = '\''; void main() { f("}"); } } // b"#;
        let (mut random, mut found) = (Random::new(1), 0);
        for _ in 0..3000 {
            let classes = JavaClasses::read(&mutated(good, &mut random));
            found += usize::from(classes.with_main.is_some());
            let names = [classes.public, classes.with_main];
            assert!(names.iter().flatten().all(|name| !name.contains('/')), "{names:?}");
        }
        assert!((500..2900).contains(&found), "{found}");
    }
}
