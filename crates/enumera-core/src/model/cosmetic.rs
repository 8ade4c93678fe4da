//! Parts of a value that equality passes over.

/// What only helps to spell or draw positions, so that models which differ in it still share theirs.
#[derive(Clone, Debug, Default)]
pub struct Cosmetic<T>(pub T);

impl<T> PartialEq for Cosmetic<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Eq for Cosmetic<T> {}

impl<T> std::ops::Deref for Cosmetic<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> std::hash::Hash for Cosmetic<T> {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}
