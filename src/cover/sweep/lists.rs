use std::ops::Index;

/// Many short lists in one allocation.
#[derive(Clone, Debug)]
pub(super) struct Lists<T> {
    starts: Vec<usize>,
    values: Vec<T>,
}

impl<T: Copy> Lists<T> {
    pub fn new() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }

    /// Sorts `(list, value)` pairs into `count` lists, keeping their order within each.
    pub fn group(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let filler = pairs.clone().next().map(|(_, value)| value);
        let mut values = filler.map_or(Vec::new(), |filler| vec![filler; starts[count + 1]]);
        pairs.for_each(|(list, value)| {
            let next = &mut starts[list as usize + 1];
            values[*next] = value;
            *next += 1;
        });
        starts.pop();
        Self { starts, values }
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.values.extend(list);
        self.starts.push(self.values.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The values of all the lists.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|span| &self.values[span[0]..span[1]])
    }

    pub fn list_mut(&mut self, list: u32) -> &mut [T] {
        &mut self.values[self.starts[list as usize]..self.starts[list as usize + 1]]
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    fn index(&self, list: u32) -> &[T] {
        &self.values[self.starts[list as usize]..self.starts[list as usize + 1]]
    }
}
