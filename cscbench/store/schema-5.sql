-- What format version 5 adds.

-- The number of each row's group, so that one test set can be tested over its groups.
CREATE TABLE row_groups (
    dataset TEXT PRIMARY KEY REFERENCES datasets,
    numbers BLOB NOT NULL
);
