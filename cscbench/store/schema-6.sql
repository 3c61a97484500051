-- What format version 6 adds.

-- The columns that results are broken down by. The role is 'by', or 'time' for the column that
-- names a backtest's periods. The definition is JSON: the column's name, type and levels.
CREATE TABLE segment_columns (
    dataset TEXT NOT NULL REFERENCES datasets,
    role TEXT NOT NULL,
    name TEXT NOT NULL,
    definition TEXT NOT NULL,
    cells BLOB NOT NULL,
    PRIMARY KEY (dataset, role, name)
);
