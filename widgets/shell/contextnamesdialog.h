#pragma once

#include <QDialog>
#include <QWidget>

#include <vector>
class QComboBox;
class QLabel;
class QLineEdit;

namespace batchscope {

/// Edits each context's alias, colour and groups.
class ContextNamesDialog : public QDialog
{
    Q_OBJECT

public:
    struct Entry {
        QString context;
        QString alias;
        QString colour;
        QStringList groups;
        bool operator==(const Entry &) const = default;
    };

    ContextNamesDialog(const std::vector<Entry> &entries, QWidget *parent);

    std::vector<Entry> entries() const;
    /// It stays open, with the reason, while an alias could mean two contexts.
    void accept() override;

private:
    struct Fields {
        QString context;
        QLineEdit *alias;
        QComboBox *colour;
        QLineEdit *groups;
    };

    std::vector<Fields> m_fields;
    QLabel *m_problem;
};

} // namespace batchscope
