//! Where an artifact lies.
//!
//! Upstream: `ArtifactLocation` in `pkg/apis/workflow/v1alpha1/workflow_types.go`.

use serde_json::Value;

use crate::views::{ArtifactLocation, ArtifactRepository};

crate::words! {
    pub enum Driver {
        Artifactory = "artifactory", Azure = "azure", Git = "git", Gcs = "gcs", Hdfs = "hdfs", Http = "http",
        Oss = "oss", Raw = "raw", S3 = "s3",
    }
}

const DEFAULT_KEY_FORMAT: &str = "{{workflow.name}}/{{pod.name}}";

/// A URL's scheme and host, and its path.
fn split_url(url: &str) -> (&str, &str) {
    let after_scheme = url.find("://").map_or(0, |at| at + 3);
    url.split_at(url[after_scheme..].find('/').map_or(url.len(), |at| after_scheme + at))
}

fn with_path(url: &str, path: &str) -> String {
    format!("{}/{}", split_url(url).0, path.trim_start_matches('/'))
}

/// Go's `path.Join`.
pub fn join_key(folder: &str, name: &str) -> String {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(name.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{}{}", if folder.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

impl ArtifactLocation {
    pub fn driver(&self) -> Option<Driver> {
        Driver::ALL.iter().copied().find(|driver| self.json().get(driver.as_str()).is_some_and(Value::is_object))
    }

    /// Its name within its bucket or host.
    pub fn key(&self) -> &str {
        match self.driver() {
            Some(Driver::S3) => self.s3().key(),
            Some(Driver::Gcs) => self.gcs().key(),
            Some(Driver::Oss) => self.oss().key(),
            Some(Driver::Azure) => self.azure().blob(),
            Some(Driver::Hdfs) => self.hdfs().path(),
            Some(Driver::Http) => split_url(self.http().url()).1,
            Some(Driver::Artifactory) => split_url(self.artifactory().url()).1,
            Some(Driver::Git | Driver::Raw) | None => "",
        }
    }

    /// Gives it a key under this driver. The error is in Argo's words.
    pub fn set_key(&mut self, driver: Option<Driver>, key: &str) -> Result<(), String> {
        match driver.ok_or(
            "artifact storage is not configured; see the docs for setup instructions: \
            https://argo-workflows.readthedocs.io/en/latest/configure-artifact-repository/",
        )? {
            Driver::S3 => _ = self.s3_mut().set_key(key),
            Driver::Gcs => _ = self.gcs_mut().set_key(key),
            Driver::Oss => _ = self.oss_mut().set_key(key),
            Driver::Azure => _ = self.azure_mut().set_blob(key),
            Driver::Hdfs => _ = self.hdfs_mut().set_path(key),
            Driver::Http => {
                let url = with_path(self.http().url(), key);
                self.http_mut().set_url(url);
            }
            Driver::Artifactory => {
                let url = with_path(self.artifactory().url(), key);
                self.artifactory_mut().set_url(url);
            }
            Driver::Git => return Err("key unsupported: git artifact does not have a key".into()),
            Driver::Raw => return Err("key unsupported: raw artifact does not have a key".into()),
        }
        Ok(())
    }

    /// Whether it can be found with no help from the Workflow's repository.
    pub fn has_location(&self) -> bool {
        let needed: &[&str] = match self.driver() {
            Some(Driver::S3) => &[self.s3().endpoint(), self.s3().bucket(), self.key()],
            Some(Driver::Gcs) => &[self.gcs().bucket(), self.key()],
            Some(Driver::Oss) => &[self.oss().endpoint(), self.oss().bucket(), self.key()],
            Some(Driver::Azure) => &[self.azure().endpoint(), self.azure().container(), self.key()],
            Some(Driver::Hdfs) => &[self.hdfs().addresses().get(0).unwrap_or_default()],
            Some(Driver::Http) => &[self.http().url()],
            Some(Driver::Artifactory) => &[self.artifactory().url(), self.artifactory().username_secret().key()],
            Some(Driver::Git) => &[self.git().repo()],
            Some(Driver::Raw) => &[],
            None => return false,
        };
        needed.iter().all(|field| !field.is_empty())
    }

    pub fn has_location_or_key(&self) -> bool {
        self.has_location() || !self.key().is_empty()
    }

    /// Itself if it has a location, and else its key in this repository.
    pub fn within(&self, repository: &ArtifactLocation) -> Result<ArtifactLocation, String> {
        if self.has_location() {
            return Ok(self.clone());
        }
        let mut located = repository.clone();
        located.set_key(repository.driver(), self.key())?;
        Ok(located)
    }

    /// Its bucket or host, such as `s3://artifacts`.
    pub fn place(&self) -> String {
        match self.driver() {
            Some(Driver::S3) => format!("s3://{}", self.s3().bucket()),
            Some(Driver::Gcs) => format!("gs://{}", self.gcs().bucket()),
            Some(Driver::Oss) => format!("oss://{}", self.oss().bucket()),
            Some(Driver::Azure) => with_path(self.azure().endpoint(), self.azure().container()),
            Some(Driver::Hdfs) => format!("hdfs://{}", self.hdfs().addresses().get(0).unwrap_or_default()),
            Some(Driver::Http) => split_url(self.http().url()).0.to_owned(),
            Some(Driver::Artifactory) => split_url(self.artifactory().url()).0.to_owned(),
            Some(Driver::Git) => self.git().repo().to_owned(),
            Some(Driver::Raw) => Driver::Raw.to_string(),
            None => String::new(),
        }
    }

    pub fn url(&self) -> String {
        let key = self.key().trim_matches('/');
        if key.is_empty() { self.place() } else { format!("{}/{key}", self.place()) }
    }

    /// The Secrets that its driver logs in with.
    pub fn secret_names(&self) -> Vec<&str> {
        let (mut names, mut pending) = (Vec::new(), Vec::from_iter(self.driver().map(|d| &self.json()[d.as_str()])));
        while let Some(settings) = pending.pop() {
            for (field, value) in settings.as_object().into_iter().flatten() {
                names.extend(value["name"].as_str().filter(|_| field.ends_with("Secret")));
                pending.push(value);
            }
        }
        names
    }
}

impl ArtifactRepository {
    /// The folder for one pod's artifacts, with its tags unfilled. It has no driver if the repository has none.
    pub fn to_location(&self) -> ArtifactLocation {
        let mut location = ArtifactLocation::from(self.json().clone());
        let formats = [
            self.s3().key_format(),
            self.gcs().key_format(),
            self.oss().key_format(),
            self.artifactory().key_format(),
            self.azure().blob_name_format(),
            self.hdfs().path_format(),
        ];
        let format = formats.into_iter().find(|format| !format.is_empty()).unwrap_or(DEFAULT_KEY_FORMAT);
        if self.has_artifactory() {
            location.artifactory_mut().set_url(format!("{}/{format}", self.artifactory().repo_url()));
        } else {
            location.set_key(location.driver(), format).ok();
        }
        location
    }
}

impl crate::views::Artifact {
    /// Whether it stands for another artifact, and has no place of its own.
    pub fn refers(&self) -> bool {
        !self.from().is_empty() || !self.from_expression().is_empty()
    }
}
