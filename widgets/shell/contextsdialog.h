#pragma once

#include <QDialog>
#include <QWidget>

#include <vector>
class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;

namespace batchscope {

/// Edits each context's alias, colour and groups, and whether it is recorded while another is open.
class ContextsDialog : public QDialog
{
    Q_OBJECT

public:
    struct Entry {
        QString context;
        QString alias;
        QString colour;
        QStringList groups;
        bool keepsRecording = false;
        bool operator==(const Entry &) const = default;
    };

    ContextsDialog(const std::vector<Entry> &entries, QWidget *parent);

    std::vector<Entry> entries() const;
    /// Keeps the dialog open, and shows the reason, if an alias could mean two contexts.
    void accept() override;

private:
    struct Fields {
        QString context;
        QLineEdit *alias;
        QComboBox *colour;
        QLineEdit *groups;
        QCheckBox *keepsRecording;
    };

    std::vector<Fields> m_fields;
    QLabel *m_problem;
};

} // namespace batchscope
