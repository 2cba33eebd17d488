# pyiceberg stops at the first file with content, so this one hides that of the home folder.
default-catalog: default
