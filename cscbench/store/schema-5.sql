-- What format version 5 adds.

-- The number of each row's group, so that one test set can be tested over its groups.
CREATE TABLE row_groups (
    dataset TEXT PRIMARY KEY REFERENCES datasets,
    numbers BLOB NOT NULL
);

-- The places in the data's file of the rows that were left out, such as those with no class.
CREATE TABLE left_out_rows (
    dataset TEXT PRIMARY KEY REFERENCES datasets,
    numbers BLOB NOT NULL
);

-- For a split that does not train on all rows but its test rows, such as a backtest.
CREATE TABLE training_rows (
    split TEXT PRIMARY KEY REFERENCES splits,
    numbers BLOB NOT NULL
);

-- What the audit did, as JSON: the accepted columns, the identifiers, and the copies.
CREATE TABLE audits (
    dataset TEXT PRIMARY KEY REFERENCES datasets,
    facts TEXT NOT NULL
);
