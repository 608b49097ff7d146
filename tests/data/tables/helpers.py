"""Tables as plain values, and workbooks made from rows."""

import datetime
import io


def contents(dataset):
    """Each column's values, with None for a missing one."""
    return {
        column.name: [
            None if missing else float(value) if column.kind == "number" else column.text_of(value)
            for value, missing in zip(column.values, column.missing, strict=True)
        ]
        for column in dataset.columns
    }


def said(dataset):
    return " ".join(dataset.notes)


def xlsx(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return _saved(book)


def xls(**sheets):
    import xlwt

    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="YYYY-MM-DD")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for i, row in enumerate(rows):
            for j, value in enumerate(row):
                sheet.write(i, j, value, *[dated] * isinstance(value, datetime.date))
    return _saved(book)


def ods(repeated=1, **sheets):
    from odf import opendocument, table, text

    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        sheet = table.Table(name=name)
        for row in rows:
            line = table.TableRow(numberrowsrepeated=repeated)
            for value in row or [None]:
                if isinstance(value, str):
                    cell = table.TableCell(valuetype="string")
                    cell.addElement(text.P(text=value))
                elif isinstance(value, datetime.date):
                    cell = table.TableCell(valuetype="date", datevalue=str(value))
                else:
                    cell = table.TableCell() if value is None else table.TableCell(valuetype="float", value=value)
                line.addElement(cell)
            sheet.addElement(line)
        book.spreadsheet.addElement(sheet)
    return _saved(book)


def _saved(book):
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()
