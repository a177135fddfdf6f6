//! The project and the folder that each past call ran in.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use crate::call::{Action, Call, Scene, path};
use crate::project::scene;

const MOST_REMEMBERED: usize = 1_000;
/// No system has a longer path, and the search for a checkout above one takes quadratic time.
const LONGEST_FOLDER: usize = 4_096;

pub struct WorkingFolders {
    /// This process's, which stands in where a transcript names no folder.
    here: Rc<Scene>,
    project: Option<String>,
    cwd: String,
    by_folder: HashMap<String, Rc<Scene>>,
}

impl WorkingFolders {
    pub fn new(here: &Scene) -> Self {
        Self {
            here: Rc::new(here.clone()),
            project: None,
            cwd: here.project.clone(),
            by_folder: HashMap::new(),
        }
    }

    pub fn end_session(&mut self) {
        *self = Self::new(&self.here);
    }

    /// A session's first folder gives its project.
    pub fn enter(&mut self, folder: String, is_project: bool) {
        if folder.len() > LONGEST_FOLDER {
            return;
        }
        if self.project.is_none() {
            self.project = Some(scene(Some(&folder), is_project.then_some(&folder), self.home()).project);
            self.by_folder.clear();
        }
        self.cwd = folder;
    }

    /// A call's own folder moves into its scene, as it does in a hook's payload.
    pub fn of(&mut self, call: &mut Call) -> Rc<Scene> {
        let own = match &mut call.action {
            Action::Shell { folder, .. } => folder.take_if(|folder| folder.len() <= LONGEST_FOLDER),
            _ => None,
        };
        let cwd = own.map_or_else(|| self.cwd.clone(), |own| path::join(&self.cwd, &path::slashed(&own)));
        if let Some(known) = self.by_folder.get(&cwd) {
            return Rc::clone(known);
        }
        let mut new =
            scene(Some(&cwd), Some(self.project.as_ref().unwrap_or(&self.here.project)), self.home());
        // A folder outside the project that has since gone was most likely a worktree.
        if new.checkout.is_none()
            && path::below(&new.project, &new.cwd).is_none()
            && !Path::new(&cwd).exists()
        {
            new.checkout = path::below(&new.cwd, &new.project).is_none().then(|| new.cwd.clone());
        }
        if self.by_folder.len() >= MOST_REMEMBERED {
            self.by_folder.clear();
        }
        Rc::clone(self.by_folder.entry(cwd).or_insert(Rc::new(new)))
    }

    fn home(&self) -> Option<&Path> {
        self.here.home.as_deref().map(Path::new)
    }
}
